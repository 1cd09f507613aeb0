#include "server/play/import/height_field.h"

#include <algorithm>

#include "server/play/import/png_file.h"

namespace cindertide {
namespace {

// What holds for the pixels that are not fully transparent.
struct PixelSurvey {
  std::size_t visible = 0;
  std::size_t translucent = 0;
  bool grey = true;
  bool one_colour = true;
  bool one_alpha = true;
  bool eight_bits = true;
};

// Programs widen a byte to 16 bits by repeating it, or by adding zeros.
bool is_widened_byte(unsigned sample) { return sample % 257 == 0 || sample % 256 == 0; }

PixelSurvey survey_pixels(const PngImage& image) {
  PixelSurvey survey;
  PngPixel first;
  for (const PngPixel pixel : image.pixels) {
    const auto [red, green, blue, alpha] = pixel;
    if (alpha == 0) continue;
    if (survey.visible++ == 0) first = pixel;
    if (alpha != kWhite) ++survey.translucent;
    if (red != green || green != blue) survey.grey = false;
    if (red != first.red || green != first.green || blue != first.blue) survey.one_colour = false;
    if (alpha != first.alpha) survey.one_alpha = false;
    if (!is_widened_byte(red) || !is_widened_byte(green) || !is_widened_byte(blue)) {
      survey.eight_bits = false;
    }
  }
  return survey;
}

Status check_encoding(const PixelSurvey& survey, std::optional<HeightEncoding> encoding) {
  if (survey.visible == 0) return Error{"it is wholly transparent"};
  if (!encoding && !survey.grey) {
    return Error{
        "it is in colour, so say how a colour gives a height: encoding=brightness for a picture, "
        "or encoding=terrain-rgb or encoding=terrarium for an elevation tile"};
  }
  // A soft edge around flat ground has few translucent pixels.
  if (survey.one_colour && !survey.one_alpha && survey.translucent > survey.visible / 2) {
    return Error{"only its transparency varies, and that gives no height; save it as greys"};
  }
  if (!encoding || encoding == HeightEncoding::kBrightness) return Ok{};
  if (survey.grey && !survey.one_colour) {
    return Error{"it is grey, so it is no elevation tile; leave out encoding="};
  }
  if (!survey.eight_bits) {
    return Error{"it has 16 bits a channel, and the elevation tile that encoding= names has 8"};
  }
  return Ok{};
}

// The weights of ITU-R BT.601, in 256ths.
std::int32_t brightness_level(PngPixel pixel) {
  return ((77 * pixel.red) + (150 * pixel.green) + (29 * pixel.blue)) / 256;
}

// Both kinds of tile hold one 24-bit number, with red as its high byte. Black would be 10 km or
// more under the sea, and is what tiling programs leave where they have no data.
std::int32_t tile_level(PngPixel pixel) {
  const int level = (pixel.red / 256 * 65536) + (pixel.green / 256 * 256) + (pixel.blue / 256);
  return level == 0 ? HeightField::kNoGround : level;
}

double tile_metres(std::int32_t level, HeightEncoding encoding) {
  return encoding == HeightEncoding::kTerrainRgb ? (level - 100000) / 10.0
                                                 : (level / 256.0) - 32768;
}

}  // namespace

Result<HeightField> read_height_field(std::string_view png,
                                      std::optional<HeightEncoding> encoding) {
  const Result<PngImage> image = decode_png(png);
  if (!image) return image.error();
  if (const Status fits = check_encoding(survey_pixels(*image), encoding); !fits) {
    return fits.error();
  }
  const bool is_tile = encoding && encoding != HeightEncoding::kBrightness;
  HeightField field{.width = image->width, .height = image->height, .high = kWhite};
  field.levels.resize(image->pixels.size(), HeightField::kNoGround);
  for (std::size_t index = 0; index < field.levels.size(); ++index) {
    const PngPixel pixel = image->pixels[index];
    if (pixel.alpha != 0)
      field.levels[index] = is_tile ? tile_level(pixel) : brightness_level(pixel);
  }
  if (!is_tile) return field;

  field.low = field.high = std::ranges::max(field.levels);
  if (field.high == HeightField::kNoGround) {
    return Error{"it is wholly black, which in an elevation tile means no data"};
  }
  for (const std::int32_t level : field.levels) {
    if (level != HeightField::kNoGround) field.low = std::min(field.low, level);
  }
  field.elevation =
      ElevationRange{tile_metres(field.low, *encoding), tile_metres(field.high, *encoding)};
  return field;
}

}  // namespace cindertide
