#pragma once

#include <string_view>

#include "core/model/operator_facts.h"

namespace litelens::operator_rows {

// The ops that frozen graphs commonly hold. Null for any other.
const OperatorFacts* tensorflow_row(std::string_view op);

}  // namespace litelens::operator_rows
