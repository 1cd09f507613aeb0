#include "server/play/import/png_file.h"

#include <fmt/format.h>
#include <spng.h>
#include <zlib.h>

#include <memory>
#include <string>

namespace cindertide {
namespace {

constexpr std::uint64_t kMaxPixels = std::uint64_t{4096} * 4096;
// libspng unpacks text and colour profiles, although nothing here reads them.
constexpr std::size_t kMaxMetadataBytes = std::size_t{64} << 20U;
constexpr std::string_view kBadPixels = "its pixels are damaged, or exceed its size";

using PngDecoder = std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)>;

// Every chunk's CRC is checked, which covers all that zlib's own checksum does.
PngDecoder png_decoder(std::string_view bytes) {
  PngDecoder decoder(spng_ctx_new(SPNG_CTX_IGNORE_ADLER32), &spng_ctx_free);
  spng_set_crc_action(decoder.get(), SPNG_CRC_ERROR, SPNG_CRC_ERROR);
  spng_set_chunk_limits(decoder.get(), kMaxMetadataBytes, kMaxMetadataBytes);
  spng_set_png_buffer(decoder.get(), bytes.data(), bytes.size());
  return decoder;
}

Error png_error(int code) {
  switch (code) {
    case SPNG_IO_EOF:
      return {"it is cut short"};
    case SPNG_ECHUNK_CRC:
      return {"one of its chunks is damaged: the checksum is wrong"};
    case SPNG_EWIDTH:
    case SPNG_EHEIGHT:
      return {"it has no pixels: its width or height is invalid"};
    case SPNG_EIDAT_STREAM:
      return {std::string(kBadPixels)};
    case SPNG_ECHUNK_LIMITS:
      return {fmt::format("its metadata is over the limit of 1000 chunks or {} MiB",
                          kMaxMetadataBytes >> 20U)};
    default:
      return {fmt::format("it is not a valid PNG: {}", spng_strerror(code))};
  }
}

// libspng ignores data after the last row, which is the sign of a header with the wrong size. It
// must have read the file to its end already, since this trusts the chunks' lengths.
bool has_surplus_pixels(std::string_view bytes, const spng_ihdr& header) {
  std::string packed;
  for (bytes.remove_prefix(kPngMagic.size()); bytes.substr(4, 4) != "IEND";) {
    std::size_t length = 0;
    for (const char byte : bytes.substr(0, 4)) length = (length << 8U) | static_cast<Byte>(byte);
    if (bytes.substr(4, 4) == "IDAT") packed += bytes.substr(8, length);
    bytes = bytes.substr(length + 12);
  }
  // Eight bytes a pixel, and under four a row for the filters and padding of an interlaced image.
  uLongf size = (((uLongf{header.width} * 8) + 4) * header.height) + 1024;
  std::vector<Byte> room(size);
  return uncompress(room.data(), &size, reinterpret_cast<const Byte*>(packed.data()),
                    packed.size()) == Z_BUF_ERROR;
}

// libspng makes such a pixel black, so this decodes the file again for its packed indices.
bool has_index_past_palette(std::string_view bytes, const spng_ihdr& header) {
  if (header.color_type != SPNG_COLOR_TYPE_INDEXED) return false;
  const std::size_t depth = header.bit_depth;
  const std::size_t row_bytes = ((header.width * depth) + 7) / 8;
  std::vector<std::uint8_t> rows(row_bytes * header.height);
  const PngDecoder decoder = png_decoder(bytes);
  spng_plte palette{};
  spng_get_plte(decoder.get(), &palette);
  spng_decode_image(decoder.get(), rows.data(), rows.size(), SPNG_FMT_PNG, 0);
  for (std::size_t row = 0; row < rows.size(); row += row_bytes) {
    for (std::size_t bit = 0; bit < header.width * depth; bit += depth) {
      const unsigned index = (rows[row + (bit / 8)] >> (8 - depth - (bit % 8))) % (1U << depth);
      if (index >= palette.n_entries) return true;
    }
  }
  return false;
}

}  // namespace

Result<PngImage> decode_png(std::string_view bytes) {
  const PngDecoder decoder = png_decoder(bytes);
  spng_ihdr header{};
  if (const int code = spng_get_ihdr(decoder.get(), &header)) return png_error(code);
  const std::uint64_t pixels = std::uint64_t{header.width} * header.height;
  if (pixels > kMaxPixels) {
    return Error{fmt::format("it is {} x {} pixels, and the limit is {} in all", header.width,
                             header.height, kMaxPixels)};
  }
  PngImage image{static_cast<int>(header.width), static_cast<int>(header.height),
                 std::vector<PngPixel>(pixels)};
  if (const int code =
          spng_decode_image(decoder.get(), image.pixels.data(), pixels * sizeof(PngPixel),
                            SPNG_FMT_RGBA16, SPNG_DECODE_TRNS)) {
    return png_error(code);
  }
  if (const int code = spng_decode_chunks(decoder.get())) return png_error(code);
  // libspng accepts a file that ends within the checksum of its last chunk.
  if (bytes.rfind("IEND\xAE\x42\x60\x82") == std::string_view::npos) return png_error(SPNG_IO_EOF);
  if (has_surplus_pixels(bytes, header)) return Error{std::string(kBadPixels)};
  if (has_index_past_palette(bytes, header)) {
    return Error{"it has a pixel whose colour is not in its palette"};
  }
  return image;
}

}  // namespace cindertide
