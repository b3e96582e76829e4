#pragma once

#include <string>
#include <vector>

namespace litelens::test {

// Two sketches on either side of one condition. Lines are joined with "; ", and the operator that
// is judged is the one whose line begins with "!", or else the first.
struct RuleCase {
  std::string rule;  // Its id, without the target.
  std::string passes;
  std::string fails;
  std::string reason;  // A part of it.
};

// Both sides from one pattern, in which $ stands for what differs.
RuleCase either(const std::string& rule, const std::string& pattern, const std::string& good,
                const std::string& bad, const std::string& reason);

// The classic delegate's.
const std::vector<RuleCase>& rule_cases();

}  // namespace litelens::test
