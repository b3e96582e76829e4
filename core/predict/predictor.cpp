#include "core/predict/predictor.h"

namespace litelens {

class Predictor::Watcher : public SampleObserver {
 public:
  explicit Watcher(Predictor& predictor)
      : predictor_(predictor),
        ranges_(predictor.ranking_ ? predictor.ranking_->observe(1) : nullptr) {}

  void begin(std::size_t /*sample*/) override { captured_.assign(predictor_.tensors_.size(), {}); }

  void on_tensor(int tensor, Array& value) override {
    if (ranges_) ranges_->on_tensor(tensor, value);
    for (std::size_t i = 0; i < captured_.size(); ++i) {
      if (predictor_.tensors_[i] == tensor) captured_[i] = value;
    }
  }

  Commit finish(SampleRun& run) override {
    std::vector<Array> values = run.outputs();
    auto answer = std::make_shared<const Answer>(
        predictor_.so_far_.reader->read(run.sample(), run.input_shape(), values));
    for (std::size_t i = 0; i < captured_.size(); ++i) {
      require(captured_[i].has_value(), "tensor {} is not computed from the graph's inputs",
              predictor_.tensors_[i]);
      values.push_back(std::exchange(captured_[i], {}));
    }
    if (!predictor_.on_answer) values.clear();
    return [&predictor = predictor_, answer = std::move(answer), values = std::move(values),
            ranges = ranges_ ? ranges_->finish(run) : nullptr] {
      if (ranges) ranges();
      Predictions& all = predictor.so_far_;
      all.accuracy.add(all.truth->of(answer->sample), answer->outputs[all.reader->main_output()]);
      predictor.has_news_ = true;
      if (predictor.on_answer) return predictor.on_answer(*answer, values);
      all.answers.push_back(answer);
    };
  }

 private:
  Predictor& predictor_;
  std::unique_ptr<SampleObserver> ranges_;
  std::vector<Array> captured_;
};

Predictor::Predictor(const ModelPtr& model, const Dataset& dataset, const PredictOptions& options)
    : dataset_(dataset), tensors_(options.tensors) {
  auto reader = std::make_shared<AnswerReader>(model, options.subgraph, options.answers);
  GroundTruth truth = find_ground_truth(dataset, reader->labels(reader->main_output()),
                                        reader->classes(), options.ground_truth);
  if (!truth.classes.empty()) reader->expect_classes(truth.labels);
  if (options.rank) ranking_.emplace(reader->graph());
  so_far_ = {.subgraph = options.subgraph, .reader = reader, .warnings = reader->warnings()};
  so_far_.warnings.insert(so_far_.warnings.end(), truth.warnings.begin(), truth.warnings.end());
  so_far_.truth = std::make_shared<const GroundTruth>(std::move(truth));
}

void Predictor::run(const CompiledModel& model, const RunOptions& options,
                    const RunListener& listener) {
  const FedGraph graph(model, so_far_.subgraph, dataset_, listener.stop);
  RunObserver* const observer = this;
  const auto skipped = run_dataset({&graph, 1}, dataset_, {&observer, 1}, options, listener);
  if (skipped) so_far_.warnings.push_back(*skipped);
}

Predictions Predictor::predictions() const {
  Predictions all = so_far_;
  if (ranking_) all.stretches = ranking_->ranking();
  return all;
}

std::unique_ptr<SampleObserver> Predictor::observe(int /*pass*/) {
  return std::make_unique<Watcher>(*this);
}

void Predictor::publish() {
  if (on_snapshot && std::exchange(has_news_, false)) {
    on_snapshot(std::make_shared<const Predictions>(predictions()));
  }
}

std::optional<ClassMask> predict_mask(const CompiledModel& model, const Predictions& predictions,
                                      const Dataset& dataset, std::size_t sample, bool keep_state,
                                      const std::stop_token& stop) {
  const FedGraph graph(model, predictions.subgraph, dataset, stop);
  SampleRun run({&graph, 1}, dataset, keep_state);
  run.run_alone(sample, nullptr, stop);
  return predictions.reader->mask(run.input_shape(), run.outputs());
}

}  // namespace litelens
