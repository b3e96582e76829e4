#pragma once

#include "core/formats/tflite/reflection.h"

namespace litelens {

// The attributes of a TensorFlow NodeDef, by name. Types are enums with TensorFlow's numbers, and
// shapes are lists of integers, or null for an unknown rank.
Value decode_flex_attributes(Bytes node_def, CopyBudget& budget);

}  // namespace litelens
