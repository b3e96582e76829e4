#pragma once

#include <limits>

#include "core/analysis/targets/rule_table.h"

// Conditions that say nothing of any one target.
namespace litelens::conditions {

inline constexpr int kUnlimited = std::numeric_limits<int>::max();

Condition version_up_to(int limit);
Condition inputs_between(int least, int most);
Condition runtime_inputs_between(int least, int most);
Condition constant_inputs_are(int count);
Condition outputs_are(int count);

// Passes wherever the file leaves a rank for the runtime to work out.
Condition if_ranks_are_known(Condition condition);

// Of every input and output.
Condition ranks_up_to(std::size_t limit);

}  // namespace litelens::conditions
