#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "app/command_line.h"
#include "app/commands/common/listing.h"
#include "app/commands/run/answer_printer.h"
#include "core/base/text.h"
#include "core/predict/answer_text.h"
#include "core/predict/predictions_csv.h"

namespace litelens {
namespace {

std::string accuracy_line(const Predictions& all) {
  return fmt::format("{}, by {}", accuracy_text(all.accuracy, all.reader->classes()),
                     all.truth->source);
}

class TextAnswers : public AnswerPrinter {
 public:
  TextAnswers(const AnswerListing& listing, bool confusion)
      : listing_(listing), reader_(*listing.setup.reader), confusion_(confusion) {}

  void print(const Answer& answer, std::span<const OutputAnswer> tensors) override {
    const std::size_t main = reader_.main_output();
    const OutputAnswer& leading = answer.outputs[main];
    // Beside classes, boxes or a mask, the other outputs are only parts of them, or state.
    const bool lists_all = leading.kind == OutputKind::Values && answer.outputs.size() > 1;
    std::vector<std::string> parts;
    for (std::size_t output = 0; output < answer.outputs.size(); ++output) {
      const OutputAnswer& one = answer.outputs[output];
      if (output != main && !lists_all && one.kind == OutputKind::Values) continue;
      const std::string text = answer_text(one, reader_.labels(output), listing_.top);
      parts.push_back(output == main && !lists_all ? text
                                                   : named(reader_.graph().outputs[output], text));
    }
    for (std::size_t i = 0; i < tensors.size(); ++i) {
      parts.push_back(named(listing_.tensors[i], answer_text(tensors[i], {}, listing_.top)));
    }
    const std::int32_t truth = listing_.setup.truth->of(answer.sample);
    const bool wrong = truth != kNoClass && truth != best_class(leading);
    print_result(fmt::format("{}: {}{}\n", printable(listing_.dataset.sample_name(answer.sample)),
                             fmt::join(parts, "; "),
                             wrong ? "  [wrong: it is " + name_of(truth) + "]" : ""));
  }

  void finish(const Predictions& all) override {
    if (!all.stretches.empty()) print_stretches(all.stretches);
    if (all.accuracy.samples == 0) return;
    if (confusion_) print_confusion(all.accuracy);
    print_result(accuracy_line(all) + "\n");
  }

 private:
  std::string named(int tensor, const std::string& text) const {
    return fmt::format("{} = {}", printable(reader_.graph().tensors[tensor].name), text);
  }

  std::string name_of(std::int32_t index) const {
    if (index == kNoClass) return "NaN";
    return printable(class_name(reader_.labels(reader_.main_output()), index));
  }

  void print_stretches(std::span<const Stretch> stretches) const {
    constexpr std::size_t kListed = 10;
    std::vector<std::vector<std::string>> rows{{"Stretches the ranges", "By", "Most in tensor"}};
    for (const auto& [sample, factor, tensor] :
         stretches.first(std::min(stretches.size(), kListed))) {
      rows.push_back(
          {printable(listing_.dataset.sample_name(sample)),
           std::isinf(factor) ? "NaN or infinity" : fmt::format("{:.3g} x", factor),
           fmt::format("{} {}", tensor, printable(reader_.graph().tensors[tensor].name))});
    }
    print_result("\n");
    print_columns(rows);
  }

  void print_confusion(const Accuracy& accuracy) const {
    std::vector<std::vector<std::string>> rows{{"True class", "Answer", "Samples"}};
    for (const auto& [cell, samples] : accuracy.confusion) {
      rows.push_back({name_of(cell.first), name_of(cell.second), with_commas(samples)});
    }
    print_result("\n");
    print_columns(rows);
  }

  const AnswerListing& listing_;
  const AnswerReader& reader_;
  bool confusion_;
};

class CsvAnswers : public AnswerPrinter {
 public:
  explicit CsvAnswers(const AnswerListing& listing) : listing_(listing) {
    print_result(kPredictionsHeader);
  }

  void print(const Answer& answer, std::span<const OutputAnswer> tensors) override {
    print_result(predictions_csv_lines(listing_.setup, listing_.dataset, answer, listing_.top));
    for (std::size_t i = 0; i < tensors.size(); ++i) {
      print_result(activation_csv_lines(listing_.dataset.sample_name(answer.sample),
                                        listing_.setup.reader->graph().tensors[listing_.tensors[i]],
                                        tensors[i], listing_.top));
    }
  }

  void finish(const Predictions& all) override {
    if (all.accuracy.samples > 0) print_note(accuracy_line(all));
  }

 private:
  const AnswerListing& listing_;
};

}  // namespace

std::unique_ptr<AnswerPrinter> answers_as_text(const AnswerListing& listing, bool confusion) {
  return std::make_unique<TextAnswers>(listing, confusion);
}

std::unique_ptr<AnswerPrinter> answers_as_csv(const AnswerListing& listing) {
  return std::make_unique<CsvAnswers>(listing);
}

}  // namespace litelens
