#include "core/quantize/layer_walk.h"

#include <algorithm>

#include "core/quantize/layer_fit.h"
#include "core/run/worker_pool.h"
#include "core/runtime/single_operator.h"

namespace litelens {
namespace {

// Fixed, and not a share of the free memory, so that the result is the same on every run.
constexpr std::uint64_t kWalkBytes = std::uint64_t{768} << 20;
constexpr std::size_t kMostWalkedSamples = 256;

// By sample.
using Values = std::vector<Array>;

Array float_array(const Shape& shape, std::span<const float> values) {
  Array array(Type::Float32);
  std::ranges::copy(values, array.allocate<float>(shape).begin());
  return array;
}

template <typename Step>
Array rounded_in(const Array& real, Affine scale) {
  Array rounded(Type::Float32);
  std::span<float> out = rounded.allocate<float>(real.shape());
  std::array<Step, 4096> block{};
  for (std::span<const float> left = real.values<float>(); !left.empty();) {
    const std::size_t count = std::min(block.size(), left.size());
    quantize_values(left.first(count), scale, std::span(block).first(count));
    dequantize_values(std::span<const Step>(block).first(count), scale, out.first(count));
    left = left.subspan(count);
    out = out.subspan(count);
  }
  return rounded;
}

// Keeps the inputs of each sample, in memory of their own.
class InputKeeper : public RunObserver {
 public:
  explicit InputKeeper(const Subgraph& graph) : graph_(graph) {}

  std::unique_ptr<SampleObserver> observe(int /*pass*/) override {
    return std::make_unique<Sampler>(*this);
  }

  std::map<int, Values> inputs;
  std::size_t samples = 0;

 private:
  struct Sampler : SampleObserver {
    explicit Sampler(InputKeeper& owner) : keeper(owner) {}

    void on_tensor(int tensor, Array& value) override {
      const Tensor& input = keeper.graph_.tensors[tensor];
      if (input.producer != kNone) return;
      Array& copy = kept[tensor] = Array(value.type(), nullptr, &*input.quantization);
      std::ranges::copy(value.bytes(), copy.allocate_bytes(value.shape()).begin());
    }

    Commit finish(SampleRun& /*run*/) override {
      return [&owner = keeper, arrays = std::exchange(kept, {})] {
        for (const auto& [tensor, array] : arrays) owner.inputs[tensor].push_back(array);
        ++owner.samples;
      };
    }

    InputKeeper& keeper;
    std::map<int, Array> kept;
  };

  const Subgraph& graph_;
};

// As many as fit, evenly spread.
std::vector<std::size_t> samples_to_walk(const Subgraph& graph, const Calibration& calibration,
                                         const std::vector<std::size_t>& all) {
  const auto bytes = [&](int tensor) {
    return sizeof(float) * calibration.extremes[tensor].most_values;
  };
  std::uint64_t live = 0;
  for (const int input : graph.inputs) live += bytes(input);
  std::uint64_t peak = std::max<std::uint64_t>(live, 1);
  for (int index = 0; index < std::ssize(graph.operators); ++index) {
    const Operator& op = graph.operators[index];
    for (const int output : op.outputs) live += bytes(output);
    peak = std::max(peak, live);
    for (const int input : std::set(op.inputs.begin(), op.inputs.end())) {
      if (input != kNone && graph.tensors[input].consumers.back() == index) live -= bytes(input);
    }
  }
  std::vector<std::size_t> chosen(std::clamp<std::size_t>(
      kWalkBytes / (2 * peak), 1, std::min(all.size(), kMostWalkedSamples)));
  for (std::size_t i = 0; i < chosen.size(); ++i) chosen[i] = all[i * all.size() / chosen.size()];
  return chosen;
}

class LayerWalk {
 public:
  LayerWalk(const Model& model, const SampleSet& set, IntegerPlan& plan, InputKeeper kept)
      : model_(model),
        graph_(model.subgraphs[set.options.subgraph]),
        set_(set),
        plan_(plan),
        samples_(kept.samples),
        threads_(choose_threads(set.options.threads, SIZE_MAX, 0)),
        exact_(std::move(kept.inputs)),
        rounded_(exact_),
        shares_weights_(layers_sharing_weights(graph_)) {}

  void run() {
    const auto is_at_hand = [&](int input) {
      return input == kNone || exact_.contains(input) || graph_.tensors[input].is_constant();
    };
    for (int index = 0; index < std::ssize(graph_.operators); ++index) {
      if (set_.listener.on_progress) {
        set_.listener.on_progress("Fitting layers", index, graph_.operators.size());
      }
      const Operator& op = graph_.operators[index];
      if (can_run_alone(graph_, op) && std::ranges::all_of(op.inputs, is_at_hand)) step(index);
      for (const int input : op.inputs) {
        if (input == kNone || graph_.tensors[input].consumers.back() != index) continue;
        exact_.erase(input);
        rounded_.erase(input);
      }
    }
  }

 private:
  // By position: a list for each sample, or one for all, or none for the file's constant.
  using Inputs = std::vector<Values>;

  template <typename Work>
  void for_each_sample(const Work& work) const {
    run_pool({.samples = samples_,
              .threads = choose_threads(threads_, samples_, 0),
              .stop = set_.listener.stop,
              .work = [&](int thread, std::size_t sample, std::size_t /*count*/,
                          const std::stop_token& /*stop*/) {
                work(thread, sample);
                return PoolJob::Commit();
              }});
  }

  Array in_steps(const Array& real, Affine scale) const {
    return plan_.type == Type::Int16 ? rounded_in<std::int16_t>(real, scale)
                                     : rounded_in<std::int8_t>(real, scale);
  }

  Inputs inputs_from(const Operator& op, const std::map<int, Values>& values) const {
    Inputs inputs(op.inputs.size());
    for (std::size_t position = 0; position < inputs.size(); ++position) {
      const auto found = values.find(op.inputs[position]);
      if (found != values.end()) inputs[position] = found->second;
    }
    return inputs;
  }

  void apply(int index, const Inputs& inputs, bool round, std::map<int, Values>& values) const {
    const Operator& op = graph_.operators[index];
    for (const int output : op.outputs) values[output].resize(samples_);
    std::vector<std::optional<SingleOperator>> runners(threads_);
    for_each_sample([&](int thread, std::size_t sample) {
      std::optional<SingleOperator>& runner = runners.at(thread);
      if (!runner) runner.emplace(model_, graph_, index, set_.listener.stop);
      const std::vector<Array> results = runner->run([&](std::size_t position) {
        const Values& given = inputs[position];
        return given.empty() ? Array() : given[sample % given.size()];
      });
      for (std::size_t position = 0; position < results.size(); ++position) {
        const int output = op.outputs[position];
        const bool is_real = results[position].type() == Type::Float32;
        values.at(output)[sample] = round && is_real
                                        ? in_steps(results[position], plan_.scales[output])
                                        : results[position];
      }
    });
  }

  void round_inputs(const Operator& op, Inputs& inputs) const {
    for (const std::size_t port : activation_ports(op)) {
      const int input = op.inputs[port];
      const Tensor& tensor = graph_.tensors[input];
      const Affine scale = plan_.port_scale(graph_, op, port);
      Values& values = inputs[port];
      if (values.empty()) {
        values = {in_steps(float_array(tensor.shape, float_values(graph_, input)), scale)};
      } else if (tensor.producer == kNone || !plan_.is_integer(tensor.producer) ||
                 scale != plan_.scales[input]) {
        for_each_sample([&](int /*thread*/, std::size_t sample) {
          values[sample] = in_steps(values[sample], scale);
        });
      }
    }
  }

  void fit(int index, const Layer& layer, Inputs& inputs) {
    const Operator& op = graph_.operators[index];
    const int input = op.inputs[layer.ports.input];
    if (!exact_.contains(input)) return;
    const Values& exact = exact_.at(input);
    // A shape can depend on values that rounding has changed.
    if (!std::ranges::equal(exact, inputs[layer.ports.input], {}, &Array::shape, &Array::shape))
      return;
    const LayerEvidence evidence{
        pick_patches(op, layer, exact, exact_.at(op.outputs[0]), patches_wanted(layer)), exact,
        inputs[layer.ports.input], plan_.scales[input].scale};
    const IntegerWeights& fitted = plan_.fitted[index] =
        fit_layer(layer, read_weights(graph_, op, layer), plan_.weight_floor(op, layer), evidence,
                  shares_weights_[index], threads_, set_.listener.stop);
    const FloatWeights real = fitted.real();
    inputs[layer.ports.weights] = {float_array(graph_.tensors[op.inputs[layer.ports.weights]].shape,
                                               in_file_order(real.matrix, layer))};
    inputs[layer.ports.bias] = {float_array({std::ssize(real.bias)}, real.bias)};
  }

  void step(int index) {
    const Operator& op = graph_.operators[index];
    apply(index, inputs_from(op, exact_), false, exact_);
    Inputs inputs = inputs_from(op, rounded_);
    if (plan_.is_integer(index)) {
      round_inputs(op, inputs);
      if (const auto layer = float_layer(graph_, op)) fit(index, *layer, inputs);
    }
    try {
      apply(index, inputs, plan_.is_integer(index), rounded_);
    } catch (const Error&) {
      // Scoring meets the same fault, in the real model, and names it.
      for (const int output : op.outputs) exact_.erase(output);
    }
  }

  const Model& model_;
  const Subgraph& graph_;
  const SampleSet& set_;
  IntegerPlan& plan_;
  std::size_t samples_;
  int threads_;
  std::map<int, Values> exact_;  // By tensor, while an operator has yet to read it.
  std::map<int, Values> rounded_;
  std::vector<bool> shares_weights_;
};

}  // namespace

void fit_layers_in_order(const ModelPtr& model, const Calibration& calibration,
                         const SampleSet& set, IntegerPlan& plan) {
  const Subgraph& graph = model->subgraphs[set.options.subgraph];
  const SampleSet walked{set.dataset, samples_to_walk(graph, calibration, set.samples), set.options,
                         set.listener};
  InputKeeper keeper(graph);
  RunObserver* const observer = &keeper;
  const FedGraph fed(model, set.options.subgraph, set.dataset, set.listener.stop);
  run_dataset({&fed, 1}, set.dataset, {&observer, 1}, walked.run_options(),
              walked.run_listener("Reading samples"));
  LayerWalk(*model, set, plan, std::move(keeper)).run();
}

}  // namespace litelens
