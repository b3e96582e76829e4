#pragma once

#include <string>
#include <string_view>

#include "core/model/model.h"

namespace litelens {

enum class Category {
  Layer,
  Activation,
  Pooling,
  Normalization,
  Shape,
  Movement,
  Quantization,
  Arithmetic,
  Control,
  Custom,
};

// "CONV_2D"; empty for a code newer than this release.
std::string_view builtin_name(Op code);

// "Conv2D", as Netron shows it. A custom operator keeps its own name.
std::string display_name(const Operator& op);

Category category_of(const Operator& op);

// "filter", "bias"; "input 3" where the position has no name of its own.
std::string input_name(const Operator& op, std::size_t position);
std::string output_name(const Operator& op, std::size_t position);

}  // namespace litelens
