#pragma once

#include <string>
#include <vector>

#include "core/analysis/targets/gpu/gpu.h"

namespace litelens::test {

// A model from one line per operator:
//
//   "CONV_2D x:f[1,4,4,3] #f[8,1,1,3] - > y:f[1,4,4,8] @2 Conv2DOptions {stride_w: 1}"
//
// An operand is name:type[shape], with # for a constant and ~ for a variable; a name alone is an
// earlier tensor, and - is left out. Types: f, h (float16), i, l (int64), s (int16), q (int8), u
// (uint8), n (int4), b, r (resource). After the shape, =N or =N,M,... fills an int32 constant, *
// gives per-axis scales, ^ takes away the one scale that q, u and n have, and ? makes the first
// dimension unknown. % makes a result an output of its subgraph. @N is the version. A name that is
// no builtin's makes a custom operator, whose options are int32 words. A line "--" begins another
// subgraph.
ModelPtr sketch(const std::vector<std::string>& lines);

inline SubgraphVerdict verdict_of(const std::vector<std::string>& lines) {
  return predict_gpu(*sketch(lines)).subgraphs[0];
}

}  // namespace litelens::test
