#include "server/play/import/png_file.h"

#include <stb_image.h>

#include <algorithm>
#include <array>
#include <memory>
#include <span>
#include <string>

#include "server/base/text.h"

namespace cindertide {
namespace {

constexpr std::uint64_t kMaxPixels = std::uint64_t{4096} * 4096;
// A length, a type and a checksum.
constexpr std::size_t kChunkOverhead = 12;
constexpr char kIndexedColourType = 3;

std::uint32_t big_endian(std::string_view bytes) {
  std::uint32_t value = 0;
  for (const char byte : bytes.substr(0, 4))
    value = (value << 8U) | static_cast<std::uint8_t>(byte);
  return value;
}

std::uint32_t checksum(std::string_view bytes) {
  static constexpr auto kTable = [] {
    std::array<std::uint32_t, 256> table{};
    for (std::uint32_t index = 0; index < table.size(); ++index) {
      std::uint32_t value = index;
      for (int round = 0; round < 8; ++round) value = (value >> 1U) ^ ((value & 1U) * 0xEDB88320U);
      table[index] = value;
    }
    return table;
  }();
  std::uint32_t crc = ~0U;
  for (const char byte : bytes) crc = (crc >> 8U) ^ kTable[static_cast<std::uint8_t>(crc ^ byte)];
  return ~crc;
}

struct PngParts {
  std::uint64_t width = 0, height = 0;
  std::string compressed;
  // The content of PLTE, within the file, if the pixels are indices into it.
  std::string_view palette;
};

// stb verifies no checksum, and would turn a damaged file into wrong terrain.
Result<PngParts> split_png(std::string_view bytes) {
  PngParts parts;
  bool indexed = false;
  for (bytes.remove_prefix(kPngMagic.size());;) {
    const std::size_t length = big_endian(bytes);
    if (bytes.size() < length + kChunkOverhead) return Error{"it is cut short"};
    const std::string_view kind = bytes.substr(4, 4);
    const std::string_view content = bytes.substr(8, length);
    if (checksum(bytes.substr(4, length + 4)) != big_endian(bytes.substr(length + 8))) {
      return Error{"its chunk " + in_quotes(kind) + " is damaged: the checksum is wrong"};
    }
    if (kind == "IEND") return parts;
    if (kind == "IDAT") parts.compressed += content;
    if (kind == "PLTE" && indexed) parts.palette = content;
    if (kind == "IHDR" && length >= 10 && parts.width == 0) {
      parts.width = big_endian(content);
      parts.height = big_endian(content.substr(4));
      indexed = content[9] == kIndexedColourType;
    }
    bytes.remove_prefix(length + kChunkOverhead);
  }
}

// stb inflates without bound, whatever the header says.
bool inflates_within_its_size(const PngParts& parts) {
  // Eight bytes a pixel, and under four a row for the filters and padding of an interlaced image.
  const std::uint64_t most_bytes = (((parts.width * 8) + 4) * parts.height) + 1024;
  std::string room(most_bytes, '\0');
  return stbi_zlib_decode_buffer(room.data(), static_cast<int>(room.size()),
                                 parts.compressed.data(),
                                 static_cast<int>(parts.compressed.size())) >= 0;
}

// stb gives an index past the palette whatever colour is in memory. So the indices are read from a
// copy of the file in which each of 256 stands for the grey of its own number.
bool has_index_past_palette(std::string_view bytes, std::string_view palette) {
  const std::size_t colours = palette.size() / 3;
  if (colours == 0 || colours >= 256) return false;
  std::string greys("\0\0\3\0PLTE", 8);
  for (int index = 0; index < 256; ++index) greys.append(3, static_cast<char>(index));
  std::string copy(bytes);
  copy.replace(palette.data() - bytes.data() - 8, palette.size() + 8, greys);
  int width = 0;
  int height = 0;
  const std::unique_ptr<stbi_uc, decltype(&stbi_image_free)> indices(
      stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(copy.data()),
                            static_cast<int>(copy.size()), &width, &height, nullptr, STBI_grey),
      &stbi_image_free);
  return indices && std::ranges::max(std::span(
                        indices.get(), static_cast<std::size_t>(width) * height)) >= colours;
}

}  // namespace

Result<PngImage> decode_png(std::string_view bytes) {
  const Result<PngParts> parts = split_png(bytes);
  if (!parts) return parts.error();
  const std::uint64_t pixels = parts->width * parts->height;
  if (pixels == 0) return Error{"it has no pixels"};
  if (pixels > kMaxPixels) {
    return Error{"it is " + std::to_string(parts->width) + " x " + std::to_string(parts->height) +
                 " pixels, and the limit is " + std::to_string(kMaxPixels) + " in all"};
  }
  if (!inflates_within_its_size(*parts)) return Error{"its pixels are damaged, or exceed its size"};
  if (has_index_past_palette(bytes, parts->palette)) {
    return Error{"it has a pixel whose colour is not in its palette"};
  }

  PngImage image;
  image.samples = {stbi_load_16_from_memory(reinterpret_cast<const stbi_uc*>(bytes.data()),
                                            static_cast<int>(bytes.size()), &image.width,
                                            &image.height, nullptr, STBI_rgb_alpha),
                   &stbi_image_free};
  if (!image.samples) {
    const char* reason = stbi_failure_reason();
    return Error{"it is not a valid PNG: " + printable(reason == nullptr ? "unreadable" : reason)};
  }
  return image;
}

}  // namespace cindertide
