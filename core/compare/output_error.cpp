#include "core/compare/output_error.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/analysis/health/edit_request.h"
#include "core/base/text.h"
#include "core/model/final_concatenation.h"
#include "core/predict/answer_reader.h"

namespace litelens {
namespace {

// A part is crowded out if it is this much weaker than another, and worse off by as much.
constexpr double kCrowdedOutDb = 18;
constexpr double kHarmlessDb = 30;

void count_top1(std::span<const float> reference, std::span<const float> values, const Array& value,
                OutputSums& sums) {
  if (!is_float(value.type()) && value.quantization().scales.empty()) {
    sums.top1_cases += values.size();
    for (std::size_t i = 0; i < values.size(); ++i) sums.top1_agreeing += reference[i] == values[i];
    return;
  }
  const std::size_t classes = value.rank() == 0 ? 1 : value.dim(-1);
  if (classes < 2) return;
  const auto top = [&](std::span<const float> all, std::size_t start) {
    const auto scores = all.subspan(start, classes);
    return std::ranges::max_element(scores) - scores.begin();
  };
  for (std::size_t start = 0; start < values.size(); start += classes) {
    ++sums.top1_cases;
    sums.top1_agreeing += top(reference, start) == top(values, start);
  }
}

std::string whole_error_text(const ErrorSums& error) {
  if (error.is_exact()) return "no error";
  return fmt::format("SQNR {} dB, max error {:.3g}", decibel_text(error.sqnr_db()),
                     error.max_error);
}

double mean_power_db(const ErrorSums& error) {
  return 10 * std::log10(error.signal / static_cast<double>(error.count));
}

}  // namespace

std::vector<OutputMeaning> output_meanings(const ModelPtr& model, int subgraph) {
  const Subgraph& graph = model->subgraphs[subgraph];
  std::vector<OutputMeaning> meanings(graph.outputs.size());
  if (meanings.empty()) return meanings;
  const AnswerReader reader(model, subgraph);
  for (std::size_t position = 0; position < meanings.size(); ++position) {
    OutputMeaning& meaning = meanings[position];
    meaning.holds_classes = reader.holds_classes(position);
    const auto joined = final_concatenation(graph, graph.outputs[position]);
    if (!joined) continue;
    meaning.axis = joined->axis;
    std::int64_t end = 0;
    for (const int part : graph.operators[joined->op].inputs) {
      meaning.part_ends.push_back(end += graph.tensors[part].shape[joined->axis]);
    }
  }
  return meanings;
}

void OutputSums::measure(const OutputMeaning& meaning, std::span<const float> reference,
                         std::span<const float> values, const Array& output) {
  count_top1(reference, values, output, *this);
  const Shape& shape = output.shape();
  if (meaning.part_ends.empty() || meaning.axis >= shape.size() ||
      shape[meaning.axis] != meaning.part_ends.back()) {
    return;
  }
  const auto after_axis = std::span(shape).subspan(meaning.axis + 1);
  const std::size_t inner =
      std::reduce(after_axis.begin(), after_axis.end(), std::size_t{1}, std::multiplies());
  parts.resize(meaning.part_ends.size());
  for (std::size_t at = 0; at < values.size();) {
    for (std::size_t part = 0; part < parts.size(); ++part) {
      const std::size_t count =
          inner * (meaning.part_ends[part] - (part == 0 ? 0 : meaning.part_ends[part - 1]));
      parts[part].add(reference.subspan(at, count), values.subspan(at, count));
      at += count;
    }
  }
}

void OutputSums::add(const OutputSums& other) {
  top1_cases += other.top1_cases;
  top1_agreeing += other.top1_agreeing;
  parts.resize(std::max(parts.size(), other.parts.size()));
  for (std::size_t part = 0; part < other.parts.size(); ++part) parts[part].add(other.parts[part]);
}

std::optional<std::size_t> OutputSums::worst_part() const {
  std::optional<std::size_t> worst;
  for (std::size_t part = 0; part < parts.size(); ++part) {
    if (parts[part].is_measured() && (!worst || parts[part].sqnr_db() < parts[*worst].sqnr_db())) {
      worst = part;
    }
  }
  return worst;
}

bool OutputSums::calls_for_split() const {
  const auto worst = worst_part();
  if (!worst || parts[*worst].sqnr_db() >= kHarmlessDb) return false;
  return std::ranges::any_of(parts, [&](const ErrorSums& other) {
    return mean_power_db(other) > mean_power_db(parts[*worst]) + kCrowdedOutDb &&
           other.sqnr_db() > parts[*worst].sqnr_db() + kCrowdedOutDb;
  });
}

std::string part_place_text(const OutputMeaning& meaning, std::size_t part) {
  const std::int64_t first = part == 0 ? 0 : meaning.part_ends[part - 1];
  const std::int64_t last = meaning.part_ends[part] - 1;
  return fmt::format("{} along axis {}",
                     first == last ? fmt::to_string(first) : fmt::format("{} to {}", first, last),
                     meaning.axis);
}

std::string output_error_text(const OutputMeaning& meaning, const ErrorSums& whole,
                              const OutputSums& sums) {
  std::string text = whole_error_text(whole);
  if (const auto worst = sums.worst_part(); worst && !whole.is_exact()) {
    const ErrorSums& error = sums.parts[*worst];
    text = fmt::format("the worst of its {} parts, {}, has {}{}. As a whole: {}", sums.parts.size(),
                       part_place_text(meaning, *worst), whole_error_text(error),
                       error.candidate == 0 && error.signal > 0 ? ", and is all zeros" : "", text);
  }
  if (meaning.holds_classes && sums.top1_cases > 0) {
    text += fmt::format(
        ", top-1 agreement {:.1f}% ({} of {})",
        100.0 * static_cast<double>(sums.top1_agreeing) / static_cast<double>(sums.top1_cases),
        with_commas(sums.top1_agreeing), with_commas(sums.top1_cases));
  }
  return text + ".";
}

std::string split_advice(const Model& model) {
  return fmt::format(
      "Parts of unlike size share one scale. Split the float model and quantize that: {}",
      edit_command_text(model, {.split_outputs = true}));
}

std::string decibel_text(double sqnr_db) {
  if (std::isnan(sqnr_db)) return "-";
  return std::isinf(sqnr_db) && sqnr_db > 0 ? "exact" : fmt::format("{:.1f}", sqnr_db);
}

}  // namespace litelens
