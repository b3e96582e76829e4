#pragma once

#include <span>

#include "core/model/operator_facts.h"

// The table of operators, in parts. Every builtin of the schema has exactly one row.
namespace litelens::operator_rows {

using enum Category;
using enum Trait;
using Rows = std::span<const OperatorFacts>;

Rows layer();     // With activations, pooling and normalization.
Rows movement();  // With shapes and conversions.
Rows arithmetic();
Rows control();
Rows stablehlo();
Rows custom();

}  // namespace litelens::operator_rows
