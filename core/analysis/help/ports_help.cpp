#include <fmt/format.h>

#include <algorithm>

#include "core/analysis/help/help_parts.h"
#include "core/analysis/targets/words.h"
#include "core/model/operator_table.h"
#include "core/runtime/loading/port_types.h"

namespace litelens {
namespace {

std::string port_meaning(const Operator& op, std::string_view name, bool of_results) {
  const auto terms = of_results ? help_texts::outputs() : help_texts::inputs();
  if (!name.starts_with("fw_") && !name.starts_with("bw_")) {
    return std::string(meaning_of_term(terms, op.name, name));
  }
  const std::string_view one_way = meaning_of_term(terms, op.name, name.substr(3));
  if (one_way.empty()) return {};
  return fmt::format("{}. {}", name.front() == 'f' ? "Forwards" : "Backwards", one_way);
}

std::vector<std::string_view> input_names(const OperatorFacts& facts) {
  std::vector<std::string_view> names = words_of(facts.inputs);
  // Past its named ports, it has more data or none.
  if (facts.data.contains(static_cast<int>(names.size()) + 1)) {
    names.emplace_back("inputs");
  } else if (names.empty() && !facts.data.empty()) {
    names.emplace_back(facts.data.has_one() ? "input" : "inputs");
  }
  return names;
}

}  // namespace

std::vector<PortHelp> ports_help(const Operator& op, bool of_results) {
  const OperatorFacts facts = facts_of(op);
  const std::vector<PortTypes> taken = port_types(facts.takes, of_results);
  const bool is_open_ended = !taken.empty() && taken.back().repeats;
  std::vector<std::string_view> names = of_results ? words_of(facts.outputs) : input_names(facts);
  if (of_results && names.empty()) {
    names.emplace_back(is_open_ended || facts.calls == Calls::Loop ? "outputs" : "output");
  }
  if (!facts.takes.forms.empty() && !is_open_ended) {
    names.resize(std::min(names.size(), taken.size()));
  }
  std::vector<PortHelp> ports;
  ports.reserve(names.size());
  for (const std::string_view name : names) {
    PortHelp port{.name = std::string(name), .meaning = port_meaning(op, name, of_results)};
    if (!taken.empty()) {
      const PortTypes& types = taken[std::min(ports.size(), taken.size() - 1)];
      port.types = types.text;
      port.is_optional = types.is_optional;
    }
    ports.push_back(std::move(port));
  }
  return ports;
}

}  // namespace litelens
