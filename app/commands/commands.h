#pragma once

#include <vector>

#include "app/command_line.h"

namespace litelens {

// analyze, info, tensors, values, export
void add_inspect_commands(std::vector<Command>& commands);

// profile, serialize, operators
void add_profile_commands(std::vector<Command>& commands);

// check, compare
void add_check_commands(std::vector<Command>& commands);

}  // namespace litelens
