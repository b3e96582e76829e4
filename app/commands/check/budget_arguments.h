#pragma once

#include <string>
#include <vector>

#include "app/command_line.h"
#include "core/analysis/targets/target.h"

namespace litelens {

// --ram and --flash.
class BudgetArguments {
 public:
  Command::Argument ram_argument();
  Command::Argument flash_argument();

  // Fails on a size that cannot be read, and on a budget that none of the targets would check.
  TargetOptions device(const std::vector<std::string>& targets) const;

 private:
  // No argument can hold a NUL, so an empty budget is not taken for none.
  static constexpr std::string_view kNoBudget{"\0", 1};

  std::string ram_{kNoBudget};
  std::string flash_{kNoBudget};
};

}  // namespace litelens
