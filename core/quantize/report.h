#pragma once

#include <string>
#include <vector>

#include "core/quantize/quantize.h"

namespace litelens {

// How well it agrees with the float model, in one sentence.
std::string quantize_headline(const QuantizeResult& result);

// In plain words, a printable line each: the agreement, the size, the method and what stayed float.
std::vector<std::string> quantize_report(const QuantizeResult& result);

// Stable, for the JSON.
std::string_view method_id(Method method);
std::string_view float_cause_id(FloatCause cause);

}  // namespace litelens
