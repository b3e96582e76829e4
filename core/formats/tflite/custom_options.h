#pragma once

#include "core/formats/tflite/reflection.h"
#include "core/model/model.h"

namespace litelens {

// See Operator::options.
Value decode_custom_options(const Operator& op, CopyBudget& budget);

}  // namespace litelens
