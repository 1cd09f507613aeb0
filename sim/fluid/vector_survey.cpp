// Finds the rows that may move from their bits, and reads what lies beside them in other chunks.

#include "sim/fluid/vector_kernel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/fluid/vector_survey.cpp"
#include <hwy/foreach_target.h>  // Must come first.

#include "sim/fluid/vector_lanes.h"

HWY_BEFORE_NAMESPACE();
namespace cindertide::HWY_NAMESPACE {
namespace {

// The bits of several rows.
using Words = hn::CappedTag<std::uint32_t, kChunkEdge>;
using WordVector = hn::Vec<Words>;

HWY_INLINE int word_lanes() { return lanes(Words()); }
HWY_INLINE WordVector load(const std::uint32_t* from) { return hn::LoadU(Words(), from); }
HWY_INLINE std::uint32_t any_in_each(WordVector rows) {
  return static_cast<std::uint32_t>(nonzero(rows));
}

// The cells with no room, in several rows.
HWY_INLINE WordVector closed(const ChunkView& view, int row) {
  return hn::Or(load(&(*view.blocked)[row]), load(&view.cells->full[row]));
}

HWY_INLINE WordVector givers(const ChunkView& view, int row) {
  return hn::AndNot(load(&(*view.blocked)[row]), load(&view.cells->wet[row]));
}

HWY_INLINE bool layer_is_dry(const FluidCells& cells, int z) {
  WordVector wet = hn::Zero(Words());
  for (int y = 0; y < kChunkEdge; y += word_lanes()) {
    wet = hn::Or(wet, load(&cells.wet[(z * kChunkEdge) + y]));
  }
  return any_in_each(wet) == 0;
}

std::uint32_t falling_rows(const Neighbourhood& around, int z, const ChunkView& under,
                           int under_z) {
  std::uint32_t rows = 0;
  for (int y = 0; y < kChunkEdge; y += word_lanes()) {
    const WordVector wet = givers(around.own, (z * kChunkEdge) + y);
    rows |= any_in_each(hn::AndNot(closed(under, (under_z * kChunkEdge) + y), wet)) << y;
  }
  return rows;
}

HWY_INLINE bool any_is_supported(const Neighbourhood& around, int z, const ChunkView& under,
                                 int under_z) {
  WordVector supported = hn::Zero(Words());
  for (int y = 0; y < kChunkEdge; y += word_lanes()) {
    supported = hn::Or(supported, hn::And(givers(around.own, (z * kChunkEdge) + y),
                                          closed(under, (under_z * kChunkEdge) + y)));
  }
  return any_in_each(supported) != 0;
}

std::uint32_t spreading_rows(const Neighbourhood& around, int z, const ChunkView& under,
                             int under_z) {
  const int first = z * kChunkEdge;
  const auto closed_row = [&](Face face, int y) {
    const ChunkView& view = around.across[raw(face)];
    return (*view.blocked)[first + y] | view.cells->full[first + y];
  };
  // The layer's rows, between those of its southern and northern neighbours.
  std::array<std::uint32_t, kChunkEdge + 2> shut{};
  shut.front() = closed_row(Face::kSouth, kChunkLast);
  shut.back() = closed_row(Face::kNorth, 0);
  for (int y = 0; y < kChunkEdge; y += word_lanes()) {
    hn::StoreU(closed(around.own, first + y), Words(), &shut[y + 1]);
  }
  std::uint32_t rows = 0;
  for (int y = 0; y < kChunkEdge; y += word_lanes()) {
    const WordVector own = load(&shut[y + 1]);
    const WordVector west = closed(around.across[raw(Face::kWest)], first + y);
    const WordVector east = closed(around.across[raw(Face::kEast)], first + y);
    const WordVector along =
        hn::And(hn::Or(hn::ShiftLeft<1>(own), hn::ShiftRight<kChunkLast>(west)),
                hn::Or(hn::ShiftRight<1>(own), hn::ShiftLeft<kChunkLast>(east)));
    const WordVector hemmed = hn::And(along, hn::And(load(&shut[y]), load(&shut[y + 2])));
    const WordVector supported =
        hn::And(givers(around.own, first + y), closed(under, (under_z * kChunkEdge) + y));
    rows |= any_in_each(hn::AndNot(hemmed, supported)) << y;
  }
  return rows;
}

// For a face whose lines are rows.
HWY_INLINE void read_line(const Neighbourhood& around, Face face, int line, Survey& survey) {
  const ChunkView& next = around.across[raw(face)];
  const int row = face_cell(opposite(face), line, 0).row();
  for (int x = 0; x < kChunkEdge; x += lanes(RowLanes())) {
    const auto amount = hn::LoadU(RowLanes(), &next.cells->amount[(row * kChunkEdge) + x]);
    hn::StoreU(level_of(amount, (*next.blocked)[row] >> x), RowLanes(),
               &survey.beyond[raw(face)][(line * kChunkEdge) + x]);
  }
}

// For the west or east face.
HWY_INLINE void read_row_ends(const Neighbourhood& around, Face face, int z, Survey& survey) {
  const ChunkView next = around.across[raw(face)];
  const int x = face == Face::kWest ? kChunkLast : 0;
  const std::uint32_t rows = survey.rows[z];
  std::uint8_t* ends = &survey.beyond[raw(face)][std::size_t{kChunkEdge} * z];
  const std::uint8_t* amounts = &next.cells->amount[(z * kChunkRows) + x];
  const int end = static_cast<int>(std::bit_width(rows));
#pragma GCC unroll 8
  for (int y = lowest_bit(rows); y < end; ++y) ends[y] = amounts[std::size_t{kChunkEdge} * y];
  std::uint32_t walls = 0;
  for (int y = 0; y < kChunkEdge; y += word_lanes()) {
    walls |=
        any_in_each(hn::And(load(&(*next.blocked)[(z * kChunkEdge) + y]), hn::Set(Words(), bit(x))))
        << y;
  }
  for (walls &= rows; walls != 0; walls &= walls - 1) ends[lowest_bit(walls)] = kFullAmount;
}

void survey_rows(const Neighbourhood& around, Survey& survey) {
  for (int height = 0; height < kChunkEdge; ++height) {
    const int z = layer_at(survey.down, height);
    survey.rows[z] = 0;
    if (layer_is_dry(*around.own.cells, z)) continue;
    const ChunkView& under = height == 0 ? around.across[raw(survey.down)] : around.own;
    const int under_z = layer_at(survey.down, (height - 1) & kChunkLast);
    if (survey.move == FluidMove::kFall) {
      survey.rows[z] = falling_rows(around, z, under, under_z);
      continue;
    }
    if (!any_is_supported(around, z, under, under_z)) continue;
    survey.rows[z] = spreading_rows(around, z, under, under_z);
    if (survey.rows[z] == 0) continue;
    if (has_bit(survey.rows[z], 0)) read_line(around, Face::kSouth, z, survey);
    if (has_bit(survey.rows[z], kChunkLast)) read_line(around, Face::kNorth, z, survey);
    read_row_ends(around, Face::kWest, z, survey);
    read_row_ends(around, Face::kEast, z, survey);
  }
  for (std::uint32_t rows = survey.rows[layer_at(survey.down, 0)]; rows != 0; rows &= rows - 1) {
    read_line(around, survey.down, lowest_bit(rows), survey);
  }
}

}  // namespace
}  // namespace cindertide::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cindertide {

HWY_EXPORT(survey_rows);

void vector_survey(const Neighbourhood& around, Survey& survey) {
  HWY_DYNAMIC_DISPATCH(survey_rows)(around, survey);
}

}  // namespace cindertide
#endif
