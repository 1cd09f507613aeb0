#include <benchmark/benchmark.h>

#include "sim/generator/generator.h"
#include "tests/support/catalog.h"

namespace cindertide {
namespace {

// Goes round a square of `edge` columns each way, `stride` apart, about the middle of the map.
void generate_columns(benchmark::State& state, int edge, int stride) {
  const MapSpec map{.generator = GeneratorKind::kDemo, .seed = 1};
  const Catalog& catalog = shipped_catalog();
  const int first = ((map.size / kChunkEdge) - (edge * stride)) / 2;
  std::size_t bytes = 0;
  int made = 0;
  while (state.KeepRunningBatch(edge * edge)) {
    for (int index = 0; index < edge * edge; ++index, ++made) {
      const ColumnAddress address{map.id, first + (index % edge * stride),
                                  first + (index / edge * stride)};
      const Column column = generate_column(catalog, map, address);
      for (const Chunk& chunk : column.chunks) {
        bytes +=
            sizeof(Chunk) + chunk.blocks.heap_bytes() + (chunk.fluids.size() * sizeof(FluidCells));
      }
    }
  }
  state.counters["bytes_per_block"] = static_cast<double>(bytes) / made / kChunkRows / map.height;
}

BENCHMARK_CAPTURE(generate_columns, valley, 6, 1)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(generate_columns, wilds, 32, 61)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace cindertide
