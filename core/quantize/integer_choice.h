#pragma once

#include <optional>
#include <vector>

#include "core/formats/writer/draft.h"
#include "core/profile/profile.h"

// Which operators compute in integers.
namespace litelens {

enum class FloatCause {
  Asked,
  NoKernel,
  ChangingWeights,
  Unbounded,     // It handles a mask, infinity or NaN.
  NoRange,       // A tensor of it held no values, or is state.
  AmongFloats,   // It only moves values between others that stay in float.
  FewWeights,    // Too few to gain by it.
  LargeWeights,  // Beyond float16.
};

// By operator: why it stays in float; nothing if it is quantized.
using FloatCauses = std::vector<std::optional<FloatCause>>;

FloatCauses choose_integer_operators(const GraphDraft& draft, const Profile& profile, Type type,
                                     const std::set<int>& keep_float);

// The positions of the inputs that take an activation's type. A layer's weights are not among them.
std::vector<std::size_t> activation_ports(const Operator& op);

bool shares_one_scale(const Operator& op);

}  // namespace litelens
