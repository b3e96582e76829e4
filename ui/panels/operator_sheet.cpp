#include <cmath>

#include "core/analysis/navigation/scopes.h"
#include "core/analysis/targets/target.h"
#include "core/analysis/targets/verdict_text.h"
#include "core/base/text.h"
#include "core/model/capabilities.h"
#include "core/model/numbering.h"
#include "core/model/operator_table.h"
#include "core/model/requantization.h"
#include "core/profile/profile.h"
#include "core/runtime/program.h"
#include "ui/panels/sheets.h"
#include "ui/theme/text.h"

namespace litelens::ui {
namespace {

void add_option_rows(const Value& options, int depth, std::vector<SheetRow>& rows) {
  for (const Field& field : options.fields()) {
    const bool nested = !field.value.fields().empty();
    rows.push_back({.label = qtext(field.name),
                    .text = nested ? QString() : qtext(value_text(field.value)),
                    .depth = depth});
    if (nested) add_option_rows(field.value, depth + 1, rows);
  }
}

SheetSection options_section(const Operator& op) {
  SheetSection section{"Options"};
  add_option_rows(op.options, 0, section.rows);
  return section;
}

SheetSection ports_section(const QString& title, const Document& document,
                           const std::vector<int>& tensors,
                           const std::function<std::string(std::size_t)>& name_of) {
  SheetSection section{title};
  for (std::size_t position = 0; position < tensors.size(); ++position) {
    section.rows.push_back(tensor_link_row(qtext(name_of(position)), document, tensors[position]));
  }
  return section;
}

SheetSection called_subgraphs_section(const Model& model, const Operator& op) {
  SheetSection section{"Subgraphs"};
  for (std::size_t position = 0; position < op.subgraphs.size(); ++position) {
    const int index = op.subgraphs[position];
    if (index == kNone) continue;
    const Subgraph& called = model.subgraphs[index];
    section.rows.push_back({.label = qtext(subgraph_role(op, position)),
                            .text = QString("subgraph %1  %2").arg(index).arg(qtext(called.name)),
                            .detail = qtext(counted(called.operators.size(), "operator")),
                            .link = {SheetLink::Kind::Subgraph, index}});
  }
  return section;
}

SheetSection target_node_section(const Document& document, int op) {
  const Target& target = document.target();
  SheetSection section{qtext(target.name)};
  if (!document.verdict()) return section;
  const SubgraphVerdict& verdict = document.verdict()->subgraphs[document.subgraph()];
  const NodeVerdict& node = verdict.nodes[op];
  const bool is_taken = node.placement == Placement::Taken;
  section.rows.push_back({"Placement",
                          qtext(target.placement_text(node.placement)),
                          {},
                          node.warning ? Tone::Warning
                          : is_taken   ? Tone::Success
                                       : Tone::Plain});
  if (!is_taken || node.warning)
    section.rows.push_back(
        {"Reason", qtext(node_verdict_text(*document.verdict(), document.subgraph(), op))});
  if (node.warning) section.rows.push_back({"Fix", qtext(node.warning->fix)});
  for (const auto& [at, warning] : verdict.notes) {
    if (at == op) section.rows.push_back({"Note", qtext(warning.reason), qtext(warning.fix)});
  }
  section.rows.push_back(target_basis_row(document));
  return section;
}

SheetSection measured_section(const Document& document, int op) {
  SheetSection section{"Measured"};
  const Profile* profile = document.profile();
  if (profile != nullptr && op < std::ssize(profile->operator_seconds)) {
    section.rows.push_back(
        {"Time a sample", number_text(profile->operator_seconds[op] * 1000, 3) + " ms"});
  }
  const auto& errors = document.operator_errors();
  if (errors && errors->subgraph == document.subgraph()) {
    for (const auto& [label, values] :
         {std::pair("Own SQNR", &errors->own_db), {"Accumulated SQNR", &errors->accumulated_db}}) {
      if (op >= std::ssize(*values) || std::isnan((*values)[op])) continue;
      const double db = (*values)[op];
      section.rows.push_back(
          {label, std::isinf(db) && db > 0 ? "no error" : QString::number(db, 'f', 1) + " dB"});
    }
  }
  return section;
}

SheetSection requantization_section(const Subgraph& graph, const Operator& op) {
  const std::vector<Requantization> channels = requantization_of(graph, op);
  SheetSection section{"Requantization", {}, channels.size() > 8};
  if (channels.empty()) return section;
  for (std::size_t channel = 0; channel < channels.size(); ++channel) {
    const Requantization& step = channels[channel];
    section.rows.push_back(
        {.label =
             channels.size() == 1 ? QString("all channels") : QString("channel %1").arg(channel),
         .text = QString("multiplier %1, shift %2")
                     .arg(step.multiplier.value)
                     .arg(step.multiplier.shift),
         .tooltip = "input scale × weight scale / output scale = " + number_text(step.scale, 9) +
                    " ≈ multiplier × 2^(shift − 31)"});
  }
  return section;
}

}  // namespace

Sheet operator_sheet(const Document& document, int index) {
  const Subgraph& graph = document.graph();
  const Operator& op = graph.operators[index];
  Sheet sheet{qtext(display_name(op)),
              QString("%1  ·  %2  ·  version %3")
                  .arg(qtext(node_number(index)), op.is_custom() ? "custom" : qtext(op.name),
                       QString::number(op.version))};
  // Such a node has a name of its own, and no version.
  if (op.is_tensorflow) {
    sheet.subtitle = qtext(node_number(index)) + "  ·  " + qtext(operator_label(graph, index));
  }
  SheetSection problems = problems_section(document, {.op = index}, op.faults);
  const bool runs = can(document.model(), Capability::Run);
  if (const std::string refusal = runs ? refusal_of(graph, op) : ""; !refusal.empty()) {
    problems.rows.push_back({"Cannot run here", qtext(refusal)});
  }
  sheet.add(std::move(problems));

  // A refusal is what the badge was clicked for, so it goes first.
  const auto& verdict = document.verdict();
  const bool refused = verdict && verdict->subgraphs[document.subgraph()].nodes[index].warning;
  if (refused) sheet.add(target_node_section(document, index));

  sheet.add(
      ports_section("Inputs", document, op.inputs, [&](auto i) { return input_name(op, i); }));
  sheet.add(
      ports_section("Outputs", document, op.outputs, [&](auto i) { return output_name(op, i); }));
  sheet.add(control_section(graph, {.op = index}));
  sheet.add(options_section(op));
  sheet.add(ports_section("Intermediates", document, op.intermediates,
                          [](auto i) { return std::to_string(i); }));
  sheet.add(called_subgraphs_section(document.model(), op));
  sheet.add(measured_section(document, index));
  sheet.add(requantization_section(graph, op));
  sheet.add(notes_section(document, {.op = index}));
  if (!refused) sheet.add(target_node_section(document, index));
  add_help_sections(op, sheet);
  return sheet;
}

}  // namespace litelens::ui
