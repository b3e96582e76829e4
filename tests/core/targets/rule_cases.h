#pragma once

#include <string>
#include <vector>

namespace litelens::test {

// Two sketches on either side of one condition. Lines are joined with "; ", and the operator that
// is judged is the one whose line begins with "!", or else the first.
struct RuleCase {
  std::string rule;
  std::string passes;
  std::string fails;
  std::string reason;  // A part of it.
};

const std::vector<RuleCase>& rule_cases();

}  // namespace litelens::test
