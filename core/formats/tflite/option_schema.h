#pragma once

#include <string>
#include <vector>

#include "core/model/op.h"

namespace litelens {

// The schema's table for a builtin's options, such as "Pool2DOptions"; empty if it has none.
std::string options_table_name(Op code);

struct OptionField {
  std::string name;
  std::vector<std::string> choices;  // Of an enum.
};

// In the schema's order, without deprecated fields.
std::vector<OptionField> option_fields(Op code);

}  // namespace litelens
