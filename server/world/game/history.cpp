#include "server/world/game/history.h"

#include <algorithm>
#include <array>

#include "protocol/compression/compress.h"
#include "server/world/game/game.h"

// Each change is stored as a fixed-size place and a variable-size entry. In the open page each
// change is its own record (page number, place, entry), so that it is journalled with its command.
// The next page overwrites those records. A closed page is one record: all its places, uncompressed
// for searching, and then all its entries, compressed.
namespace cindertide {
namespace {

constexpr const char* kOpenTable = "history_open";
constexpr const char* kPageTable = "history";
constexpr std::size_t kNumberBytes = 8;
// A place is the map id in four bytes, then two corners at two bytes a coordinate, big-endian.
constexpr std::size_t kPlaceBytes = 16;
constexpr std::size_t kPagePlaceBytes = kPlaceBytes * History::kPageEntries;
// An entry is the tick and then five strings, each after a length byte.
constexpr std::size_t kMaxEntryBytes = kNumberBytes + (std::size_t{5} * (1 + UINT8_MAX));

static_assert(kMaxMapSize <= UINT16_MAX + 1);

struct Write {
  MapId map{};
  Box box;
  std::string action;
  std::string substance;
};

Box bounds_of(const Stamp& stamp) {
  std::optional<Box> all;
  for (const StampPatch& patch : stamp.patches) {
    for_each_run(patch, [&](const Box& run, int /*entry*/) {
      const Box old = all.value_or(run);
      all = Box{Box::between(old.low, run.low).low, Box::between(old.high, run.high).high};
    });
  }
  return all.value_or(Box{});
}

struct Describer {
  using Described = std::optional<Write>;

  Described operator()(const command::Fill& fill) const {
    const Catalog& catalog = world.catalog();
    const auto [block, fluid] = fill.substance;
    return Write{fill.map, fill.box, "fill",
                 fluid && block == kAir ? catalog[*fluid].name : catalog[block].name};
  }
  Described operator()(const command::Paint& paint) const {
    if (paint.stamp->patches.empty()) return std::nullopt;
    return Write{paint.stamp->patches.front().chunk.map, bounds_of(*paint.stamp), "import"};
  }
  Described operator()(const command::SetSlope& set) const {
    return Write{set.map, Box::of(set.pos), "slope"};
  }
  Described operator()(const command::Pour& pour) const {
    return Write{pour.map, Box::of(pour.pos), "pour", world.catalog()[pour.kind].name};
  }
  Described operator()(const command::Drain& drain) const {
    return Write{drain.map, drain.box, "drain",
                 drain.kind ? world.catalog()[*drain.kind].name : ""};
  }
  // If the command gave no height, the cell that it lit is the highest burning one at x, y.
  Described operator()(const command::Ignite& ignite) const {
    BlockPos pos{ignite.x, ignite.y, ignite.z.value_or(world.find_map(ignite.map)->height - 1)};
    while (pos.z > 0 && !fires.is_burning(ignite.map, pos)) --pos.z;
    return Write{ignite.map, Box::of(pos), "ignite"};
  }
  template <typename Other>
  Described operator()(const Other& /*command*/) const {
    return std::nullopt;
  }

  const World& world;
  const FireField& fires;
};

void append_place(std::string& bytes, MapId map, const Box& box) {
  const auto& [low, high] = box;
  const std::array<int, kPlaceBytes / 2> halves{static_cast<int>(raw(map) >> 16U),
                                                static_cast<int>(raw(map) & UINT16_MAX),
                                                low.x,
                                                low.y,
                                                low.z,
                                                high.x,
                                                high.y,
                                                high.z};
  for (const int half : halves)
    bytes += {static_cast<char>(half / 256), static_cast<char>(half % 256)};
}

bool covers(std::string_view place, MapId map, BlockPos pos) {
  const auto half = [&](std::size_t index) {
    return (static_cast<std::uint8_t>(place[2 * index]) * 256) +
           static_cast<std::uint8_t>(place[(2 * index) + 1]);
  };
  return half(2) <= pos.x && pos.x <= half(5) && half(3) <= pos.y && pos.y <= half(6) &&
         half(4) <= pos.z && pos.z <= half(7) && key_number(place.substr(0, 4)) == raw(map);
}

void append_entry(std::string& bytes, Tick tick, const Author& author, const Write& write) {
  bytes += number_key(raw(tick));
  for (const std::string* text :
       {&author.source, &author.name, &author.identity, &write.action, &write.substance}) {
    const std::size_t size = std::min<std::size_t>(text->size(), UINT8_MAX);
    bytes.append(1, static_cast<char>(size)).append(*text, 0, size);
  }
}

std::string_view take(std::string_view& bytes, std::size_t size) {
  const std::string_view taken = bytes.substr(0, size);
  bytes.remove_prefix(taken.size());
  return taken;
}

HistoryEntry take_entry(std::string_view& bytes) {
  HistoryEntry item{Tick{key_number(take(bytes, kNumberBytes))}};
  for (std::string* text : {&item.author.source, &item.author.name, &item.author.identity,
                            &item.action, &item.substance}) {
    *text = take(bytes, key_number(take(bytes, 1)));
  }
  return item;
}

// A closed page's entries, oldest first. Empty if the page is damaged.
std::vector<HistoryEntry> entries_of(std::string_view page) {
  const Result<Bytes> bytes = decompress(Bytes(page.begin() + kPagePlaceBytes, page.end()),
                                         kMaxEntryBytes * History::kPageEntries);
  const std::string text = bytes ? std::string(bytes->begin(), bytes->end()) : "";
  std::vector<HistoryEntry> items;
  for (std::string_view rest = text; !rest.empty();) items.push_back(take_entry(rest));
  return items;
}

void search_page(std::string_view page, MapId map, BlockPos pos, std::vector<HistoryEntry>& found) {
  if (page.size() < kPagePlaceBytes) return;
  std::vector<HistoryEntry> items;
  for (std::size_t index = History::kPageEntries; index-- > 0;) {
    if (!covers(page.substr(index * kPlaceBytes, kPlaceBytes), map, pos)) continue;
    if (items.empty()) items = entries_of(page);
    if (index < items.size()) found.push_back(items[index]);
  }
}

// A slot's place and entry. Empty if the slot is unused, or still holds an earlier page's entry.
std::string_view open_entry(const Records& records, std::uint64_t page, std::size_t slot) {
  const std::string_view record = records.find(kOpenTable, number_key(slot)).value_or("");
  const bool is_live = record.size() > kNumberBytes + kPlaceBytes && key_number(record) == page;
  return is_live ? record.substr(kNumberBytes) : std::string_view();
}

}  // namespace

void History::note(const Author& author, const Command& command) {
  if (entries_ == 0) return;
  const Simulation& simulation = game_.simulation();
  const std::optional<Write> write =
      std::visit(Describer{simulation.world(), simulation.fires()}, command);
  if (!write) return;
  if (open_entries() == kPageEntries) close_page();
  const std::size_t slot = open_entries();
  std::string record = number_key(open_page());
  append_place(record, write->map, write->box);
  append_entry(record, simulation.tick(), author, *write);
  if (game_.change_record({kOpenTable, number_key(slot), std::move(record)}, WhenFull::kKeep)) {
    open_entries_ = slot + 1;
  }
}

std::vector<HistoryEntry> History::at(MapId map, BlockPos pos, std::size_t most) const {
  const Records& records = game_.records();
  std::vector<HistoryEntry> found;
  for (std::size_t slot = open_entries(); slot-- > 0;) {
    std::string_view entry = open_entry(records, open_page(), slot);
    if (!entry.empty() && covers(take(entry, kPlaceBytes), map, pos))
      found.push_back(take_entry(entry));
  }
  const Records::Table& pages = records.table(kPageTable);
  for (auto page = pages.rbegin(); page != pages.rend() && found.size() < most; ++page) {
    search_page(page->second, map, pos, found);
  }
  found.resize(std::min(found.size(), most));
  return found;
}

std::uint64_t History::open_page() const {
  const Records::Table& pages = game_.records().table(kPageTable);
  return pages.empty() ? 0 : key_number(pages.rbegin()->first) + 1;
}

std::size_t History::open_entries() const {
  if (open_entries_) return *open_entries_;
  std::size_t count = 0;
  while (count < kPageEntries && !open_entry(game_.records(), open_page(), count).empty()) ++count;
  return open_entries_.emplace(count);
}

void History::close_page() {
  const Records& records = game_.records();
  const std::uint64_t number = open_page();
  std::string page;
  Bytes items;
  for (std::size_t slot = 0; slot < kPageEntries; ++slot) {
    std::string_view entry = open_entry(records, number, slot);
    page += take(entry, kPlaceBytes);
    items.insert(items.end(), entry.begin(), entry.end());
  }
  const Bytes packed = compress(items);
  page.append(packed.begin(), packed.end());
  std::ignore =
      game_.change_record({kPageTable, number_key(number), std::move(page)}, WhenFull::kKeep);
  open_entries_ = 0;

  const auto is_over = [&] {
    return records.table(kPageTable).size() > (entries_ + kPageEntries - 1) / kPageEntries ||
           records.bytes(kPageTable) > kMaxRecordTableBytes - kMaxRecordValueBytes;
  };
  while (is_over() && game_.change_record({kPageTable, records.table(kPageTable).begin()->first},
                                          WhenFull::kKeep)) {
  }
}

}  // namespace cindertide
