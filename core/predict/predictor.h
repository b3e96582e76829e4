#pragma once

#include "core/predict/answer_reader.h"
#include "core/predict/ground_truth.h"
#include "core/predict/stretch.h"

namespace litelens {

struct PredictOptions {
  int subgraph = 0;
  AnswerOptions answers;
  std::filesystem::path ground_truth;  // Otherwise it is looked for with the samples.
  bool rank = false;                   // Whether to find how far samples stretch the ranges.
  std::vector<int> tensors;            // Activations to hand to on_answer, after the outputs.
};

struct Predictions {
  int subgraph = 0;
  std::shared_ptr<const AnswerReader> reader;
  std::shared_ptr<const GroundTruth> truth;
  std::vector<std::shared_ptr<const Answer>> answers;  // Ascending by sample.
  Accuracy accuracy;
  std::vector<Stretch> stretches;  // The worst first.
  std::vector<std::string> warnings;
};

using PredictionsPtr = std::shared_ptr<const Predictions>;

// Gathers the answers of any run that it is given to: its own, or a profile's.
class Predictor : public RunObserver {
 public:
  // Reads the labels and the ground truth, and fails if a file that was named does not fit.
  Predictor(const ModelPtr& model, const Dataset& dataset, const PredictOptions& options);

  // If set, it gets each answer in sample order, with the outputs and the tensors that were asked
  // for, and the answers are not kept. It is called on a worker's thread.
  std::function<void(const Answer&, std::span<const Array>)> on_answer;

  // The predictions so far, on the thread that started the run.
  std::function<void(PredictionsPtr)> on_snapshot;

  // A run of its own.
  void run(const CompiledModel& model, const RunOptions& options, const RunListener& listener);

  Predictions predictions() const;

  std::unique_ptr<SampleObserver> observe(int pass) override;
  void publish() override;

 private:
  class Watcher;

  const Dataset& dataset_;
  std::vector<int> tensors_;
  std::optional<StretchRanking> ranking_;
  Predictions so_far_;
  bool has_news_ = false;
};

// Runs one sample again for the mask of its main output; see capture_tensor().
std::optional<ClassMask> predict_mask(const CompiledModel& model, const Predictions& predictions,
                                      const Dataset& dataset, std::size_t sample, bool keep_state,
                                      const std::stop_token& stop = {});

}  // namespace litelens
