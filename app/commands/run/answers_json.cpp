#include "app/commands/common/answer_json.h"
#include "app/commands/run/answer_printer.h"

namespace litelens {
namespace {

Json accuracy_json(const Predictions& all) {
  const Accuracy& accuracy = all.accuracy;
  if (accuracy.samples == 0) return nullptr;
  return json_object({{"samples", accuracy.samples},
                      {"top1", accuracy.top1()},
                      {"top5", accuracy.top5()},
                      {"source", all.truth->source},
                      {"confusion", json_array(accuracy.confusion, [](const auto& cell) {
                         return json_object({{"truth", cell.first.first},
                                             {"answer", cell.first.second},
                                             {"samples", cell.second}});
                       })}});
}

class JsonAnswers : public AnswerPrinter {
 public:
  explicit JsonAnswers(const AnswerListing& listing)
      : listing_(listing),
        reader_(*listing.setup.reader),
        json_(json_object({{"subgraph", listing.setup.subgraph}})) {
    json_.open_list("samples");
  }

  void print(const Answer& answer, std::span<const OutputAnswer> tensors) override {
    Json outputs = Json::array();
    for (std::size_t output = 0; output < answer.outputs.size(); ++output) {
      outputs.push_back(value_json(json_object({{"index", output}}),
                                   reader_.graph().outputs[output], answer.outputs[output],
                                   reader_.labels(output)));
    }
    for (std::size_t i = 0; i < tensors.size(); ++i) {
      outputs.push_back(
          value_json(json_object({{"index", nullptr}}), listing_.tensors[i], tensors[i], {}));
    }
    const std::int32_t truth = listing_.setup.truth->of(answer.sample);
    json_.row(json_object(
        {{"name", listing_.dataset.sample_name(answer.sample)},
         {"truth",
          truth == kNoClass ? Json() : class_json(reader_.labels(reader_.main_output()), truth)},
         {"outputs", std::move(outputs)}}));
  }

  void finish(const Predictions& all) override {
    json_.close();
    json_.add(json_object({{"accuracy", accuracy_json(all)}, {"warnings", all.warnings}}));
    json_.open_list("stretches");
    for (const auto& [sample, factor, tensor] : all.stretches) {
      json_.row(json_object({{"name", listing_.dataset.sample_name(sample)},
                             {"factor", factor},
                             {"tensor", tensor}}));
    }
    json_.close();
    json_.close();
  }

 private:
  Json value_json(Json object, int tensor, const OutputAnswer& answer, const Labels& labels) const {
    add_fields(object, {{"name", reader_.graph().tensors[tensor].name}, {"tensor", tensor}});
    add_answer_fields(object, answer, labels, listing_.top);
    return object;
  }

  const AnswerListing& listing_;
  const AnswerReader& reader_;
  JsonStream json_;
};

}  // namespace

std::unique_ptr<AnswerPrinter> answers_as_json(const AnswerListing& listing) {
  return std::make_unique<JsonAnswers>(listing);
}

}  // namespace litelens
