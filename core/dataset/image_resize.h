#pragma once

#include "core/dataset/decoders/image.h"
#include "core/dataset/request.h"

namespace litelens {

// Bilinear, with a filter that widens when shrinking so that every pixel counts.
Image resize_image(Image image, int width, int height, ImageFit fit);

}  // namespace litelens
