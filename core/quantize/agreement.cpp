#include "core/quantize/agreement.h"

#include <algorithm>
#include <cmath>

#include "core/run/real_values.h"

namespace litelens {
namespace {

class AgreementObserver : public SampleObserver {
 public:
  AgreementObserver(const Subgraph& source, const Dataset& dataset, Agreement& total)
      : source_(source), dataset_(dataset), total_(total), blank_(total.outputs) {}

  void on_tensor(int tensor, Array& value) override {
    require_finite_input(source_, tensor, value);
  }

  Commit finish(SampleRun& run) override {
    require_no_nan_output(source_, run, dataset_);
    run.run(1, nullptr);
    std::vector<OutputAgreement> found = blank_;
    for (std::size_t position = 0; position < found.size(); ++position) {
      const Array& wanted = run.output(position, 0);
      const Array& got = run.output(position, 1);
      if (!holds_numbers(wanted.type()) || wanted.size() != got.size()) continue;
      read_real_values(wanted, reference_);
      read_real_values(got, values_);
      found[position].whole.add(reference_, values_);
      found[position].sums.measure(found[position].meaning, reference_, values_, got);
    }
    return [&total = total_, found = std::move(found)] {
      ++total.samples;
      for (std::size_t position = 0; position < found.size(); ++position) {
        total.outputs[position].whole.add(found[position].whole);
        total.outputs[position].sums.add(found[position].sums);
      }
    };
  }

 private:
  const Subgraph& source_;
  const Dataset& dataset_;
  Agreement& total_;
  std::vector<OutputAgreement> blank_;
  std::vector<float> reference_;
  std::vector<float> values_;
};

struct AgreementRun : RunObserver {
  AgreementRun(const Subgraph& graph, const Dataset& samples) : source(graph), dataset(samples) {}

  std::unique_ptr<SampleObserver> observe(int /*pass*/) override {
    return std::make_unique<AgreementObserver>(source, dataset, total);
  }

  const Subgraph& source;
  const Dataset& dataset;
  Agreement total;
};

}  // namespace

double Agreement::score_db() const {
  // So that one exact or hopeless output does not decide alone.
  constexpr ValueRange kCounted{-20, 80};
  double sum = 0;
  for (const OutputAgreement& output : outputs) {
    const auto worst = output.sums.worst_part();
    const double sqnr = (worst ? output.sums.parts[*worst] : output.whole).sqnr_db();
    if (!std::isnan(sqnr)) sum += std::clamp(sqnr, kCounted.min, kCounted.max);
  }
  return sum / static_cast<double>(std::max<std::size_t>(outputs.size(), 1));
}

Agreement measure_agreement(const CompiledModel& source, const ModelPtr& result,
                            const SampleSet& set) {
  const int subgraph = set.options.subgraph;
  AgreementRun run(source.model()->subgraphs[subgraph], set.dataset);
  for (OutputMeaning& meaning : output_meanings(source.model(), subgraph)) {
    run.total.outputs.push_back({std::move(meaning)});
  }
  const std::array graphs{FedGraph(source, subgraph, set.dataset, set.listener.stop),
                          FedGraph(result, subgraph, set.dataset, set.listener.stop)};
  RunObserver* const observer = &run;
  run.total.skipped = run_dataset(graphs, set.dataset, {&observer, 1}, set.run_options(),
                                  set.run_listener("Scoring"));
  return std::move(run.total);
}

}  // namespace litelens
