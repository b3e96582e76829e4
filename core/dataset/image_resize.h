#pragma once

#include "core/dataset/decoders/image.h"
#include "core/dataset/request.h"

namespace litelens {

// The result has fine levels if the image has, or if the filter is TensorFlow's.
Image resize_image(Image image, int width, int height, ImageFit fit, ResizeFilter filter);

}  // namespace litelens
