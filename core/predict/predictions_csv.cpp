#include "core/predict/predictions_csv.h"

#include "core/base/text.h"

namespace litelens {
namespace {

// `place` is the first three cells.
std::string output_csv_lines(const std::string& place, const OutputAnswer& answer,
                             const Labels& labels, const std::string& truth, std::size_t top) {
  const std::string start = fmt::format("{},{}", place, kind_name(answer.kind));
  if (answer.top.empty()) {
    return fmt::format("{},,,{},,{},,,,\n", start, spreadsheet_cell(answer.text), truth);
  }
  std::string lines;
  for (std::size_t rank = 0; rank < std::min(top, answer.top.size()); ++rank) {
    const auto [index, score] = answer.top[rank];
    const bool named = answer.kind != OutputKind::Values && index < std::ssize(labels);
    lines += fmt::format("{},{},{},{},{},{}", start, rank + 1, index,
                         named ? spreadsheet_cell(labels[index]) : "", score, truth);
    if (rank < answer.boxes.size()) {
      const DetectedBox& box = answer.boxes[rank];
      lines += fmt::format(",{},{},{},{}\n", box.left, box.top, box.right, box.bottom);
    } else {
      lines += ",,,,\n";
    }
  }
  return lines;
}

}  // namespace

std::string_view kind_name(OutputKind kind) {
  constexpr std::string_view kNames[] = {"values", "classes", "mask", "detections", "text"};
  return kNames[static_cast<std::size_t>(kind)];
}

std::string predictions_csv_lines(const Predictions& predictions, const Dataset& dataset,
                                  const Answer& answer, std::size_t top) {
  const AnswerReader& reader = *predictions.reader;
  const std::string sample = spreadsheet_cell(dataset.sample_name(answer.sample));
  std::string lines;
  for (std::size_t output = 0; output < answer.outputs.size(); ++output) {
    const std::int32_t truth =
        output == reader.main_output() ? predictions.truth->of(answer.sample) : kNoClass;
    const Tensor& tensor = reader.graph().tensors[reader.graph().outputs[output]];
    lines +=
        output_csv_lines(fmt::format("{},{},{}", sample, output, spreadsheet_cell(tensor.name)),
                         answer.outputs[output], reader.labels(output),
                         truth == kNoClass ? "" : std::to_string(truth), top);
  }
  return lines;
}

std::string activation_csv_lines(const std::string& sample, const Tensor& tensor,
                                 const OutputAnswer& values, std::size_t top) {
  return output_csv_lines(spreadsheet_cell(sample) + ",," + spreadsheet_cell(tensor.name), values,
                          {}, "", top);
}

}  // namespace litelens
