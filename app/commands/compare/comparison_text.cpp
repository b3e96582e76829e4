#include <algorithm>
#include <map>
#include <set>

#include "app/commands/common/listing.h"
#include "app/commands/compare/comparison_output.h"
#include "core/base/text.h"
#include "core/compare/comparison_tables.h"
#include "core/compare/node_comparison.h"
#include "core/predict/answer_text.h"

namespace litelens {
namespace {

constexpr std::size_t kListedChangesOfAKind = 6;

void print_comparison_table(std::string_view title, const ComparisonTable& table,
                            const std::function<bool(std::size_t)>& is_listed = {}) {
  std::vector<std::vector<ComparisonCell>> lines(1);
  for (const ComparisonColumn& column : table.columns)
    lines[0].push_back({std::string(column.title)});
  for (std::size_t row = 0; row < table.rows; ++row) {
    if (!is_listed || is_listed(row)) lines.push_back(table.cells(row));
  }
  std::vector<std::size_t> widths(table.columns.size());
  for (const auto& line : lines) {
    for (std::size_t i = 0; i < line.size(); ++i) {
      widths[i] = std::max(widths[i], display_width(line[i].text));
    }
  }
  std::string text = fmt::format("\n{}\n", title);
  for (const auto& line : lines) {
    for (std::size_t i = 0; i < line.size(); ++i) {
      const std::string padding(widths[i] - display_width(line[i].text), ' ');
      const bool to_right = table.columns[i].is_number;
      text +=
          fmt::format("  {}{}{}", to_right ? padding : "", line[i].text, to_right ? "" : padding);
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  if (const std::size_t rest = table.rows + 1 - lines.size(); rest > 0) {
    text += fmt::format("  ... and {} more; --all lists them\n", with_commas(rest));
  }
  print_result(text);
}

void print_changes(const Comparison& comparison, bool all) {
  if (comparison.changes.empty()) {
    return print_result("\nNo operator, type, shape or scale differs.\n");
  }
  std::map<Change::Kind, std::size_t> counts;
  std::vector<bool> listed;
  listed.reserve(comparison.changes.size());
  for (const Change& change : comparison.changes) {
    listed.push_back(++counts[change.kind] <= kListedChangesOfAKind || all);
  }
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [kind, count] : counts) {
    parts.push_back(fmt::format("{} {}", change_kind_name(kind), with_commas(count)));
  }
  print_comparison_table(fmt::format("Changes: {}", fmt::join(parts, ", ")),
                         change_table(comparison),
                         [&](std::size_t row) { return static_cast<bool>(listed[row]); });
}

void print_compared_names(const Comparison& comparison) {
  print_result(fmt::format("Reference: {}\nCandidate: {}\n",
                           printable(comparison.reference->source.label()),
                           printable(comparison.candidate->source.label())));
}

// The tables number the candidate's nodes, and `quantize` takes the reference's.
void print_keep_float_flag(const Comparison& comparison, const Measurement& measurement) {
  if (measurement.rows.empty() || !can_keep_in_float(comparison)) return;
  const int first = measurement.ranking[0];
  std::set<int> nodes;
  for (int index = 0; index < std::ssize(measurement.rows); ++index) {
    const ActivationError& row = measurement.rows[index];
    if (index != first && row.cause != first) continue;
    for (const int node : reference_nodes(comparison, row.reference, row.candidate)) {
      nodes.insert(node);
    }
  }
  if (nodes.empty()) return;
  print_result(
      fmt::format("To keep the culprit in float, quantize the reference with --keep-float {}\n",
                  fmt::join(nodes, ",")));
}

}  // namespace

void print_node_changes(const Comparison& comparison) {
  const std::vector<NodePair> pairs = compare_nodes(comparison);
  print_compared_names(comparison);
  print_result(fmt::format("\n{}\n\n", node_changes_summary(pairs)));
  for (const NodePair& pair : pairs) {
    if (pair.state == NodePair::State::Same) continue;
    std::string text = node_pair_heading(comparison, pair) + '\n';
    for (const std::string& line : pair.differences) text += fmt::format("  {}\n", line);
    print_result(text);
  }
}

void print_paired_answers(const PairedAnswers& answers, const Dataset& dataset) {
  if (answers.pairs.empty()) return;
  std::vector<std::vector<std::string>> rows{{"Sample", "Reference", "Candidate", ""}};
  for (const AnswerPair* pair : answers.disagreements_first()) {
    rows.push_back({printable(dataset.sample_name(pair->sample)),
                    answer_text(pair->reference, *answers.labels, 2),
                    answer_text(pair->candidate, *answers.labels, 2),
                    pair->disagree() ? "differs" : ""});
  }
  print_result("\n" + answers.summary() + "\n");
  print_columns(rows);
}

void print_comparison_text(const Comparison& comparison, const Measurement* measurement, bool all) {
  print_compared_names(comparison);
  if (measurement != nullptr) {
    print_result(fmt::format("\n{}\n", culprit_text(comparison, *measurement)));
    for (const std::string& output : output_texts(comparison, *measurement))
      print_result(output + "\n");
    print_keep_float_flag(comparison, *measurement);
    print_comparison_table(
        fmt::format(
            "Activations over {}, the culprit first. Own: the layer fed with the reference's "
            "input. The rest is accumulated.",
            counted(measurement->samples, "sample")),
        activation_table(comparison, *measurement));
  }
  const std::vector<NodePair> pairs = compare_nodes(comparison);
  if (std::ranges::count(pairs, NodePair::State::Same, &NodePair::state) < std::ssize(pairs)) {
    print_result(fmt::format("\n{} --nodes lists them.\n", node_changes_summary(pairs)));
  }
  print_changes(comparison, all);
  if (!comparison.weights.empty()) {
    print_comparison_table("Weights, the worst first", weight_table(comparison));
  }
  if (const ComparisonTable unpaired = unpaired_table(comparison); unpaired.rows > 0) {
    print_comparison_table("Tensors that could not be paired", unpaired);
  } else {
    print_result("\nEvery tensor was paired.\n");
  }
}

}  // namespace litelens
