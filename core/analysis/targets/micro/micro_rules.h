#pragma once

#include "core/analysis/targets/micro/loading.h"
#include "core/analysis/targets/rule_table.h"

namespace litelens::micro {

// For one model, whose facts must outlive the table.
RuleTable micro_rules(const ModelFacts& facts);

}  // namespace litelens::micro
