#include "core/quantize/report.h"

#include <algorithm>
#include <array>

#include "core/analysis/targets/verdict_text.h"
#include "core/base/text.h"

namespace litelens {
namespace {

struct Wording {
  std::string_view id;
  std::string_view text;
};

// In the order of their enums.
constexpr std::array kMethodWords{
    Wording{"weights", "each weight is rounded to its nearest value"},
    Wording{"minmax", "ranges from the lowest and highest values"},
    Wording{"clipped", "ranges of least error"},
    Wording{"fitted", "ranges of least error, and layers fitted in order"},
    Wording{"equalized", "channels evened out, ranges of least error, and layers fitted in order"}};

constexpr std::array kFloatCauseWords{
    Wording{"asked", "as asked"},
    Wording{"no-kernel", "since the runtime has no kernel for that in this scheme"},
    Wording{"changing-weights", "since the weights are not constant"},
    Wording{"unbounded", "since masks, infinities or NaN fit no scale"},
    Wording{"no-range", "since a tensor holds state, or held no values"},
    Wording{"among-floats", "since only float operators are around"},
    Wording{"few-weights", "since so few weights would save nothing"},
    Wording{"large-weights", "since some weights are beyond float16"}};

constexpr double kCloseDb = 30;
constexpr double kUsableDb = 20;
constexpr double kRoughDb = 10;
constexpr std::size_t kFewSamples = 30;

double worst_sqnr_db(const Agreement& agreement) {
  double worst = INFINITY;
  for (const OutputAgreement& output : agreement.outputs) {
    const auto part = output.sums.worst_part();
    worst = std::fmin(worst, (part ? output.sums.parts[*part] : output.whole).sqnr_db());
  }
  return worst;
}

std::string agreement_headline(const QuantizeResult& result, const Agreement& agreement) {
  const double worst = worst_sqnr_db(agreement);
  const std::string samples = !result.was_held_back ? "the one sample that it was calibrated on"
                              : result.calibration_samples > 0
                                  ? counted(agreement.samples, "held-back sample")
                                  : counted(agreement.samples, "sample");
  const std::string_view verdict = worst >= kCloseDb    ? "agrees closely with"
                                   : worst >= kUsableDb ? "agrees well with"
                                   : worst >= kRoughDb  ? "agrees only roughly with"
                                                        : "agrees poorly with";
  const double percent = 100 * std::pow(10, -worst / 20);
  const std::string error =
      percent >= 99.5 ? "as large as"
      : percent < 0.001
          ? "under 0.001% of"
          : fmt::format("{}{:.2g}% of", agreement.outputs.size() > 1 ? "at most " : "", percent);
  return fmt::format("It {} the float model on {}: the error is {} the signal.", verdict, samples,
                     error);
}

void add_agreement_lines(const QuantizeResult& result, std::vector<std::string>& lines) {
  lines.push_back(quantize_headline(result));
  if (!result.agreement) return;
  const Agreement& agreement = *result.agreement;
  const Subgraph& graph = result.source->subgraphs[result.options.subgraph];
  bool needs_split = false;
  for (std::size_t position = 0; position < agreement.outputs.size(); ++position) {
    const OutputAgreement& output = agreement.outputs[position];
    lines.push_back(fmt::format(
        "  Output {} ({}): {}", position,
        printable(first_characters(graph.tensors[graph.outputs[position]].name, 60)),
        output.whole.is_measured() ? output_error_text(output.meaning, output.whole, output.sums)
                                   : "not compared."));
    needs_split = needs_split || output.sums.calls_for_split();
  }
  if (needs_split) {
    lines.push_back(split_advice(*result.source));
  } else if (worst_sqnr_db(agreement) < kUsableDb) {
    lines.emplace_back("Compare the two to find the worst layers, and keep those in float.");
  }
}

std::string method_line(const QuantizeResult& result) {
  std::string line =
      fmt::format("Method: {}", kMethodWords.at(static_cast<std::size_t>(result.method)).text);
  if (result.calibration_samples > 0)
    line += ", on " + counted(result.calibration_samples, "sample");
  if (!result.options.profile.empty()) line += ", from the profile";
  line += ".";
  if (result.minmax_score_db && result.agreement) {
    line += result.method == Method::MinMax
                ? " The finer methods scored lower."
                : fmt::format(" That gains {:.1f} dB over plain ranges.",
                              result.agreement->score_db() - *result.minmax_score_db);
  }
  if (result.calibration_samples > 0 && result.calibration_samples < kFewSamples) {
    line += " So few samples may miss values that real data has.";
  }
  return line;
}

std::string float_nodes_line(const Subgraph& graph, FloatCause cause, const std::set<int>& nodes) {
  return fmt::format("  {}, {}.", named_nodes_text(graph, {nodes.begin(), nodes.end()}),
                     kFloatCauseWords.at(static_cast<std::size_t>(cause)).text);
}

}  // namespace

std::string quantize_headline(const QuantizeResult& result) {
  if (result.agreement) return agreement_headline(result, *result.agreement);
  return "Its agreement with the float model was not measured: that takes a dataset.";
}

std::vector<std::string> quantize_report(const QuantizeResult& result) {
  const std::size_t before = result.source->source.bytes.view.size();
  const std::size_t after = result.model->source.bytes.view.size();
  std::vector<std::string> lines{fmt::format(
      "Wrote {}, in {}: {}, which is {:.0f}% of the source's {}.",
      printable(result.model->source.label()), scheme_name(result.options.scheme),
      human_bytes(after), 100.0 * static_cast<double>(after) / static_cast<double>(before),
      human_bytes(before))};
  add_agreement_lines(result, lines);
  lines.push_back(method_line(result));
  const bool is_whole = needs_ranges(result.options.scheme);
  if (result.float_nodes.empty() && result.float_subgraphs == 0) {
    lines.emplace_back(is_whole ? "Nothing stayed in float." : "No layer kept float32 weights.");
    return lines;
  }
  lines.emplace_back(is_whole ? "What stayed in float:" : "What kept float32 weights:");
  for (const auto& [cause, nodes] : result.float_nodes) {
    lines.push_back(
        float_nodes_line(result.source->subgraphs[result.options.subgraph], cause, nodes));
  }
  if (result.float_subgraphs > 0) {
    lines.push_back(fmt::format("  {}, since only one is calibrated at a time.",
                                counted(result.float_subgraphs, "other subgraph")));
  }
  return lines;
}

std::string_view method_id(Method method) {
  return kMethodWords.at(static_cast<std::size_t>(method)).id;
}

std::string_view float_cause_id(FloatCause cause) {
  return kFloatCauseWords.at(static_cast<std::size_t>(cause)).id;
}

}  // namespace litelens
