#pragma once

#include <span>
#include <string>

#include "core/base/bytes.h"
#include "core/model/type.h"

// Dense stored values of one fixed-size type. The caller has checked the bounds.
namespace litelens {

// Complex values read as their magnitude.
void decode_elements(Type type, Bytes data, std::int64_t start, std::span<double> out);

// A 2- or 4-bit value, sign-extended where the type is signed.
std::int8_t packed_element(Type type, Bytes data, std::int64_t index);

// The shortest text that round-trips.
std::string element_text(Type type, Bytes data, std::int64_t index);

}  // namespace litelens
