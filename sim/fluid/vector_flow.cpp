// Moves fluid within one chunk, in the rows that the survey marked.
#include <hwy/cache_control.h>

#include <algorithm>

#include "sim/fluid/vector_kernel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/fluid/vector_flow.cpp"
#include <hwy/foreach_target.h>  // Must come first.

#include "sim/fluid/vector_lanes.h"

HWY_BEFORE_NAMESPACE();
namespace cindertide::HWY_NAMESPACE {
namespace {

// A band is the rows that are stepped together: two where one vector holds them, and otherwise one.
constexpr int kBandRows = HWY_MAX_BYTES >= 2 * kChunkEdge && !HWY_HAVE_SCALABLE ? 2 : 1;
constexpr int kBandCells = kBandRows * kChunkEdge;
using Cells = hn::CappedTag<std::uint8_t, kBandCells>;
using CellVector = hn::Vec<Cells>;

constexpr std::uint64_t kWestEnds = 0x0000'0001'0000'0001;
constexpr std::uint64_t kEastEnds = kWestEnds << kChunkLast;

HWY_INLINE CellVector load(const std::uint8_t* from) { return hn::LoadU(Cells(), from); }
HWY_INLINE void store(CellVector value, std::uint8_t* to) { hn::StoreU(value, Cells(), to); }
HWY_INLINE CellVector without(std::uint64_t cells, CellVector value) {
  return hn::IfThenZeroElse(mask_of(Cells(), cells), value);
}

// The first row of each band that has one of these rows.
HWY_INLINE std::uint32_t bands_of(std::uint32_t rows) {
  return kBandRows == 1 ? rows : (rows | (rows >> 1U)) & 0x5555'5555U;
}

HWY_INLINE std::uint64_t band_bits(const std::uint32_t* rows) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, rows, kBandRows * sizeof *rows);
  return bits;
}

// One layer of the chunk, and the one under it. Both passes work along the fall, so that one has
// not been written yet. It is copied into locals, which a store of bytes cannot be taken to change.
struct Layer {
  HWY_INLINE Layer(const Survey& survey, const CellBits& blocked_cells, FluidCells& cells,
                   int height)
      : z(layer_at(survey.down, height)),
        giving(survey.rows[z]),
        amounts(&cells.amount[std::size_t{kChunkRows} * z]),
        wet(&cells.wet[std::size_t{kChunkEdge} * z]),
        full(&cells.full[std::size_t{kChunkEdge} * z]),
        blocked(&blocked_cells[std::size_t{kChunkEdge} * z]),
        under(survey.beyond[raw(survey.down)].data()),
        blocked_under(kNoCells.data()),
        ahead(&cells.amount[std::size_t{kChunkRows} *
                            layer_at(survey.down, std::max(0, height - 2))]) {
    if (height == 0) return;
    const std::size_t under_z = layer_at(survey.down, height - 1);
    under = &cells.amount[under_z * kChunkRows];
    blocked_under = &blocked_cells[under_z * kChunkEdge];
  }

  HWY_INLINE CellVector level_under(int y, int x) const {
    return level_of(load(under + (y * kChunkEdge) + x), band_bits(blocked_under + y) >> x);
  }
  // The cells of a band that give nothing. The survey read nothing beside a row that it left out.
  HWY_INLINE std::uint64_t stuck(int y) const {
    static constexpr std::array<std::uint64_t, 4> kLeftOut{~0ULL, ~0ULL << kChunkEdge, ~0U, 0};
    return band_bits(blocked + y) | kLeftOut[(giving >> y) & 3U];
  }
  // The processor does not foresee a walk that goes down the layers but up the rows of each.
  HWY_INLINE void prefetch(int y) const { hwy::Prefetch(ahead + (y * kChunkEdge)); }

  int z;
  std::uint32_t giving;
  std::uint8_t* amounts;
  std::uint32_t* wet;
  std::uint32_t* full;
  const std::uint32_t* blocked;
  const std::uint8_t* under;
  const std::uint32_t* blocked_under;
  const std::uint8_t* ahead;
};

// Stores amounts, and gathers the band's `wet` and `full` bits.
class BandWriter {
 public:
  HWY_INLINE void write(const Layer& layer, int y, int x, CellVector amount) {
    store(amount, layer.amounts + (y * kChunkEdge) + x);
    wet_ |= nonzero(amount) << x;
    full_ |= brimful(amount) << x;
  }
  HWY_INLINE void finish(const Layer& layer, int y) const {
    std::memcpy(layer.wet + y, &wet_, kBandRows * sizeof *layer.wet);
    std::memcpy(layer.full + y, &full_, kBandRows * sizeof *layer.full);
  }

 private:
  std::uint64_t wet_ = 0;
  std::uint64_t full_ = 0;
};

// Gathers an Extent from the vectors of what moved, with no branch and no mask for each row.
class Movement {
 public:
  HWY_INLINE void add(int at, CellVector moved) {
    store(hn::Or(moved, load(&by_row_[at])), &by_row_[at]);
  }
  HWY_INLINE void end_layer(int z, CellVector moved) {
    zs_ |= static_cast<std::uint32_t>(nonzero(moved) != 0) << z;
  }

  HWY_INLINE Extent extent() const {
    Extent extent;
    for (int y = 0; y < kChunkEdge; ++y) {
      for (int x = 0; x < kChunkEdge; x += lanes(RowLanes())) {
        const auto moved = hn::LoadU(RowLanes(), &by_row_[(y * kChunkEdge) + x]);
        extent.add_row(y, static_cast<std::uint32_t>(nonzero(moved) << x));
      }
    }
    extent.zs = zs_;
    return extent;
  }

 private:
  alignas(kBandCells) FaceBytes by_row_{};
  std::uint32_t zs_ = 0;
};

Extent fall(const Survey& survey, const CellBits& blocked, FluidCells& cells, FaceFlow& outflow) {
  Movement movement;
  // Holds what left the layer before, and so at the end what leaves the chunk.
  alignas(kBandCells) FaceBytes falling{};
  std::uint32_t fed = 0;
  for (int height = kChunkLast; height >= 0; --height) {
    if ((fed | survey.rows[layer_at(survey.down, height)]) == 0) continue;
    const Layer layer(survey, blocked, cells, height);
    CellVector moved = hn::Zero(Cells());
    for (std::uint32_t bands = bands_of(layer.giving | fed); bands != 0; bands &= bands - 1) {
      const int y = lowest_bit(bands);
      const std::uint64_t stuck = layer.stuck(y);
      layer.prefetch(y);
      BandWriter band;
      for (int x = 0; x < kBandCells; x += lanes(Cells())) {
        const int at = (y * kChunkEdge) + x;
        const CellVector amount = load(layer.amounts + at);
        const CellVector in = load(&falling[at]);
        const CellVector out =
            without(stuck >> x, hn::Min(amount, hn::Not(layer.level_under(y, x))));
        store(out, &falling[at]);
        band.write(layer, y, x, hn::Add(hn::Sub(amount, out), in));
        movement.add(at, hn::Or(in, out));
        moved = hn::Or(moved, hn::Or(in, out));
      }
      band.finish(layer, y);
    }
    movement.end_layer(layer.z, moved);
    fed = layer.giving;
  }
  if (fed != 0) outflow.amount = falling;
  for (; fed != 0; fed &= fed - 1) mark_line(outflow, lowest_bit(fed));
  return movement.extent();
}

// A byte for each cell of a layer, with a margin at both ends, so that a neighbour is a load at an
// offset. One step along x from the end of a row lands in another row, which the reader masks.
class PaddedLayer {
 public:
  HWY_INLINE std::uint8_t* at(int cell) { return &bytes_[kBandCells + cell]; }

 private:
  alignas(kBandCells) std::array<std::uint8_t, kChunkRows + (2 * kBandCells)> bytes_{};
};

// spread_flow, from an amount that is already 1 less. Two averages give 3/4, rounded up.
HWY_INLINE CellVector share(CellVector offer, CellVector level) {
  const CellVector quarter = hn::ShiftRight<2>(hn::SaturatedSub(offer, level));
  return hn::AverageRound(quarter, hn::AverageRound(quarter, hn::Zero(Cells())));
}

// Puts the level beyond each row's end, from `ends`, in the lanes that `at_end` marks.
HWY_INLINE CellVector with_ends(CellVector levels, std::uint64_t at_end, const std::uint8_t* ends) {
  CellVector beyond = hn::Set(Cells(), ends[0]);
  if constexpr (kBandRows == 2) {
    beyond = hn::IfThenElse(hn::FirstN(Cells(), kChunkEdge), beyond, hn::Set(Cells(), ends[1]));
  }
  return hn::IfThenElse(mask_of(Cells(), at_end), beyond, levels);
}

// Works out what each cell gives to each side, and then moves it.
class Spread {
 public:
  HWY_INLINE void run(const Survey& survey, const Layer layer, Outflows& outflows) {
    const std::uint32_t giving = bands_of(layer.giving);
    const std::uint32_t touched =
        bands_of(layer.giving | (layer.giving << 1U) | (layer.giving >> 1U));
    const std::size_t line = std::size_t{kChunkEdge} * layer.z;
    const auto beyond = [&](Face face) { return &survey.beyond[raw(face)][line]; };
    const auto leaving = [&](Face face) { return &outflows[raw(face)].amount[line]; };

    std::memcpy(levels_.at(-kChunkEdge), beyond(Face::kSouth), kChunkEdge);
    std::memcpy(levels_.at(kChunkRows), beyond(Face::kNorth), kChunkEdge);
    for (std::uint32_t bands = touched; bands != 0; bands &= bands - 1) {
      read_levels(layer, lowest_bit(bands));
    }
    for (std::uint32_t bands = gave_ & ~giving; bands != 0; bands &= bands - 1) {
      for (PaddedLayer* flows : {&west_, &east_, &south_, &north_}) {
        std::memset(flows->at(lowest_bit(bands) * kChunkEdge), 0, kBandCells);
      }
    }
    gave_ = giving;
    for (std::uint32_t bands = giving; bands != 0; bands &= bands - 1) {
      give(layer, lowest_bit(bands), beyond(Face::kWest), beyond(Face::kEast));
    }
    CellVector moved = hn::Zero(Cells());
    for (std::uint32_t bands = touched; bands != 0; bands &= bands - 1) {
      moved = hn::Or(moved,
                     settle(layer, lowest_bit(bands), leaving(Face::kWest), leaving(Face::kEast)));
    }
    movement_.end_layer(layer.z, moved);
    std::memcpy(leaving(Face::kSouth), south_.at(0), kChunkEdge);
    std::memcpy(leaving(Face::kNorth), north_.at(kChunkRows - kChunkEdge), kChunkEdge);
    for (const Face side : kSideFaces) mark_line(outflows[raw(side)], layer.z);
  }

  HWY_INLINE Extent extent() const { return movement_.extent(); }

 private:
  HWY_INLINE void read_levels(const Layer& layer, int y) {
    const std::uint64_t blocked = band_bits(layer.blocked + y);
    for (int x = 0; x < kBandCells; x += lanes(Cells())) {
      const int at = (y * kChunkEdge) + x;
      store(level_of(load(layer.amounts + at), blocked >> x), levels_.at(at));
    }
  }

  HWY_INLINE void give(const Layer& layer, int y, const std::uint8_t* west_ends,
                       const std::uint8_t* east_ends) {
    const std::uint64_t stuck = layer.stuck(y);
    layer.prefetch(y);
    for (int x = 0; x < kBandCells; x += lanes(Cells())) {
      const int at = (y * kChunkEdge) + x;
      const auto supported = hn::Eq(layer.level_under(y, x), hn::Set(Cells(), kFullAmount));
      const CellVector spare = hn::SaturatedSub(load(layer.amounts + at), hn::Set(Cells(), 1));
      const CellVector offer = hn::IfThenElseZero(supported, without(stuck >> x, spare));
      const std::uint8_t* levels = levels_.at(at);
      store(share(offer, with_ends(load(levels - 1), kWestEnds >> x, west_ends + y)), west_.at(at));
      store(share(offer, with_ends(load(levels + 1), kEastEnds >> x, east_ends + y)), east_.at(at));
      store(share(offer, load(levels - kChunkEdge)), south_.at(at));
      store(share(offer, load(levels + kChunkEdge)), north_.at(at));
    }
  }

  // Returns lanes that are not 0 if anything moved.
  HWY_INLINE CellVector settle(const Layer& layer, int y, std::uint8_t* westward,
                               std::uint8_t* eastward) {
    BandWriter band;
    CellVector moved = hn::Zero(Cells());
    for (int x = 0; x < kBandCells; x += lanes(Cells())) {
      const int at = (y * kChunkEdge) + x;
      const CellVector out = hn::Add(hn::Add(load(west_.at(at)), load(east_.at(at))),
                                     hn::Add(load(south_.at(at)), load(north_.at(at))));
      const CellVector in =
          hn::Add(hn::Add(without(kWestEnds >> x, load(east_.at(at - 1))),
                          without(kEastEnds >> x, load(west_.at(at + 1)))),
                  hn::Add(load(north_.at(at - kChunkEdge)), load(south_.at(at + kChunkEdge))));
      band.write(layer, y, x, hn::Add(hn::Sub(load(layer.amounts + at), out), in));
      movement_.add(at, hn::Or(in, out));
      moved = hn::Or(moved, hn::Or(in, out));
    }
    band.finish(layer, y);
    for (int row = y; row < y + kBandRows; ++row) {
      westward[row] = *west_.at(row * kChunkEdge);
      eastward[row] = *east_.at((row * kChunkEdge) + kChunkLast);
    }
    return moved;
  }

  PaddedLayer levels_;
  // What each cell gives to that side. They are 0 outside the bands of `gave_`.
  PaddedLayer west_, east_, south_, north_;
  std::uint32_t gave_ = 0;
  Movement movement_;
};

Extent flow_rows(const Survey& survey, const CellBits& blocked, FluidCells& cells,
                 Outflows& outflows) {
  if (survey.move == FluidMove::kFall) {
    return fall(survey, blocked, cells, outflows[raw(survey.down)]);
  }
  Spread spread;
  for (int height = kChunkLast; height >= 0; --height) {
    if (survey.rows[layer_at(survey.down, height)] == 0) continue;
    spread.run(survey, Layer(survey, blocked, cells, height), outflows);
  }
  return spread.extent();
}

}  // namespace
}  // namespace cindertide::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cindertide {

HWY_EXPORT(flow_rows);

Extent vector_flow(const Survey& survey, const CellBits& blocked, FluidCells& cells,
                   Outflows& outflows) {
  return HWY_DYNAMIC_DISPATCH(flow_rows)(survey, blocked, cells, outflows);
}

const FlowKernel& vector_kernel() {
  static constexpr FlowKernel kKernel{vector_survey, vector_flow, vector_credit};
  return kKernel;
}

}  // namespace cindertide
#endif
