#pragma once

#include <optional>

#include "core/formats/tflite/reflection.h"

namespace litelens {

// Nothing if the bytes are not a whole FlexBuffer. Strings that are long or not text become blobs.
std::optional<Value> decode_flexbuffer(Bytes bytes, CopyBudget& budget);

}  // namespace litelens
