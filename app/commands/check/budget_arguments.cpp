#include "app/commands/check/budget_arguments.h"

#include <algorithm>
#include <map>

#include "core/analysis/targets/micro/micro.h"
#include "core/base/error.h"
#include "core/base/number.h"
#include "core/base/text.h"

namespace litelens {
namespace {

// As on a data sheet, a K is 1,024 bytes however it is spelled.
std::optional<std::uint64_t> budget_bytes_from(std::string_view text) {
  static const std::map<std::string, double> units = {
      {"", 1},         {"b", 1},      {"k", 0x1p10},  {"kb", 0x1p10},
      {"kib", 0x1p10}, {"m", 0x1p20}, {"mb", 0x1p20}, {"mib", 0x1p20}};
  const std::size_t digits = std::min(text.find_first_not_of("0123456789."), text.size());
  const auto number = number_from<double>(text.substr(0, digits));
  const std::size_t letters = std::min(text.find_first_not_of(' ', digits), text.size());
  const auto unit = units.find(ascii_lower(text.substr(letters)));
  if (!number || unit == units.end() || *number * unit->second > 0x1p53) return std::nullopt;
  return static_cast<std::uint64_t>(*number * unit->second);
}

}  // namespace

Command::Argument BudgetArguments::ram_argument() {
  return {"--ram", &ram_, "With --target micro: fail if the arena is larger, such as 256K", "SIZE"};
}

Command::Argument BudgetArguments::flash_argument() {
  return {"--flash", &flash_, "With --target micro: fail if the model is larger, such as 1M",
          "SIZE"};
}

TargetOptions BudgetArguments::device(const std::vector<std::string>& targets) const {
  const auto budget = [&](std::string_view flag,
                          const std::string& text) -> std::optional<std::uint64_t> {
    if (text == kNoBudget) return std::nullopt;
    require(std::ranges::find(targets, micro_target().id) != targets.end(),
            "{} is a budget for a microcontroller; add --target micro.", flag);
    const auto bytes = budget_bytes_from(text);
    require(bytes.has_value(), "{} \"{}\" is no size. Give bytes, or a number with K or M: 256K.",
            flag, printable(text));
    return bytes;
  };
  return {budget("--ram", ram_), budget("--flash", flash_)};
}

}  // namespace litelens
