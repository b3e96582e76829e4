#pragma once

#include <vector>

#include "app/commands/common/json.h"
#include "core/analysis/health/finding.h"
#include "core/analysis/targets/verdict.h"
#include "core/model/model.h"

namespace litelens {

struct CheckedModel {
  ModelPtr model;
  Findings findings;
  std::vector<VerdictPtr> verdicts;
  bool passed = true;
};

// One model's object begins with these fields, and print_check_details() adds the rest.
Json check_summary_json(const CheckedModel& checked);
void print_check_details(JsonStream& json, const CheckedModel& checked);

}  // namespace litelens
