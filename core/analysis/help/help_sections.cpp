#include <fmt/ranges.h>

#include <array>

#include "core/analysis/help/operator_help.h"

namespace litelens {
namespace {

OverviewSection ports_help_section(std::string title, const std::vector<PortHelp>& ports) {
  OverviewSection section{.title = std::move(title)};
  for (const PortHelp& port : ports) {
    std::string text = port.meaning + (port.is_optional ? " Optional." : "");
    if (!port.types.empty()) text += fmt::format(" ({})", port.types);
    section.rows.push_back({port.name, std::move(text)});
  }
  return section;
}

}  // namespace

std::string origin_text(const OperatorHelp& help) {
  constexpr std::array kByOrigin = {"a builtin operator", "a custom operator", "a Flex operator",
                                    "an operator of TensorFlow"};
  const std::string origin = kByOrigin.at(static_cast<std::size_t>(help.origin));
  return help.same_as.empty() ? origin
                              : fmt::format("{}, like the builtin {}", origin, help.same_as);
}

std::vector<OverviewSection> help_sections(const OperatorHelp& help) {
  OverviewSection options{.title = "Options"};
  for (const auto& [name, meaning, choices] : help.options) {
    options.rows.push_back({name, choices.empty()
                                      ? meaning
                                      : fmt::format("{} ({})", meaning, fmt::join(choices, ", "))});
  }
  OverviewSection quantization{.title = "Quantization"};
  if (!help.quantization.empty()) quantization.rows.push_back({"", help.quantization});
  OverviewSection targets{.title = "Targets"};
  for (const TargetHelp& target : help.targets) {
    targets.rows.push_back({std::string(target.name), target.text});
  }
  if (!targets.rows.empty()) {
    targets.rows.push_back(
        {"", "A target can still refuse a node for its types, shapes or options."});
  }
  std::vector<OverviewSection> sections{
      ports_help_section("Inputs", help.inputs), ports_help_section("Outputs", help.outputs),
      std::move(options), std::move(quantization), std::move(targets)};
  std::erase_if(sections, [](const OverviewSection& section) { return section.rows.empty(); });
  return sections;
}

}  // namespace litelens
