#pragma once

#include <string>
#include <vector>

#include "core/model/operator_facts.h"
#include "core/model/type.h"

namespace litelens {

// What TensorFlow Lite's kernel takes at one port, in any of its forms.
struct PortTypes {
  std::vector<Type> types;  // Empty for any.
  std::string text;         // "float32 or quantized int8"
  bool is_optional = false;
  bool repeats = false;
};

// By position. Empty where the signature is not known.
std::vector<PortTypes> port_types(const KernelSignature& takes, bool of_results);

}  // namespace litelens
