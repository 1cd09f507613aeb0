#include "server/world/store/codec.h"

#include <fmt/format.h>

#include <zstd.h>

#include "server/base/text.h"
#include "server/world/store/records.h"
#include "sim/core/hash.h"
#include "sim/core/invariant.h"

namespace cindertide {
namespace {

constexpr int kCompressionLevel = 1;
constexpr std::size_t kChecksumBytes = 8;
// No zstd frame expands more: its densest block is 4 bytes for 128 KiB.
constexpr std::size_t kMostExpansion = 32768;

std::string checksum(std::string_view bytes, std::uint64_t place) {
  return number_key(hash_bytes(std::as_bytes(std::span(bytes)), place));
}

}  // namespace

void fail_undeclared(const std::string& what, const std::string& name, const std::string& where) {
  throw StoreFailure(
      fmt::format("the world holds the {} {}{}, which the config does not declare: give the "
                  "--config that it was saved with, or declare it again",
                  what, in_quotes(name), where));
}

std::uint64_t Decoder::number(std::uint64_t most) {
  std::uint64_t value = 0;
  for (int shift = 0; shift < 64; shift += 7) {
    const auto byte = static_cast<std::uint8_t>(run(1).front());
    value |= std::uint64_t{byte & 0x7fU} << shift;
    if (byte >= 0x80) continue;
    if (value > most) break;
    return value;
  }
  throw BadData("it has a number that is out of range");
}

std::string_view Decoder::run(std::uint64_t size) {
  if (size > rest_.size()) throw BadData("it is cut short");
  return std::exchange(rest_, rest_.substr(size)).substr(0, size);
}

std::string seal(std::string_view bytes, std::uint64_t place) {
  thread_local const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(),
                                                                                  &ZSTD_freeCCtx);
  std::string frame(ZSTD_compressBound(bytes.size()), '\0');
  const std::size_t size = ZSTD_compressCCtx(context.get(), frame.data(), frame.size(),
                                             bytes.data(), bytes.size(), kCompressionLevel);
  invariant(ZSTD_isError(size) == 0, "a row compresses within zstd's bound");
  frame.resize(size);
  return checksum(frame, place) + frame;
}

std::string unseal(std::string_view blob, std::uint64_t place) {
  const std::string_view frame = blob.substr(std::min(kChecksumBytes, blob.size()));
  if (!blob.starts_with(checksum(frame, place))) throw BadData("its checksum is wrong");
  // zstd's two errors are the largest sizes.
  const std::uint64_t size = ZSTD_getFrameContentSize(frame.data(), frame.size());
  std::string bytes(size <= frame.size() * kMostExpansion ? size : 0, '\0');
  thread_local const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(),
                                                                                  &ZSTD_freeDCtx);
  if (ZSTD_decompressDCtx(context.get(), bytes.data(), bytes.size(), frame.data(), frame.size()) !=
      bytes.size()) {
    throw BadData("it does not decompress");
  }
  return bytes;
}

}  // namespace cindertide
