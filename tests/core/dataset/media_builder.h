#pragma once

#include <string>
#include <vector>

#include "core/dataset/decoders/image.h"

// Images and sounds, written by the formats' own encoders.
namespace litelens::test {

// 2×2: red, green, blue and 51, 102, 204.
Image four_colours();

// As GIF, it can only be four_colours().
std::string encoded(const Image& image, ImageFormat format);

// One grey channel of 16 bits, as PNG or as TIFF in tiles.
std::string encoded_wide(int width, int height, const std::vector<std::uint16_t>& levels,
                         ImageFormat format);

// `format` is libsndfile's.
std::string encoded_sound(const std::vector<float>& values, int rate, int format);

}  // namespace litelens::test
