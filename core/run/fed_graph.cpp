#include "core/run/fed_graph.h"

#include <algorithm>

#include "core/run/real_values.h"

namespace litelens {
namespace {

void set_input(Executor& executor, std::size_t position, const Sample& sample) {
  Array& input = executor.input(position);
  require(input.type() == sample.type, "input {} is {}, but the sample is {}", position,
          type_name(input.type()), type_name(sample.type));
  if (sample.type == Type::String) {
    const auto handles = input.allocate<StringHandle>(sample.shape);
    require(handles.size() == sample.strings.size(), "the sample does not fill its shape");
    std::ranges::transform(sample.strings, handles.begin(),
                           [&](const std::string& text) { return executor.intern(text); });
    return;
  }
  const auto memory = input.allocate_bytes(sample.shape);
  require(memory.size() == sample.bytes.size(), "the sample does not fill its shape");
  std::copy_n(sample.bytes.data(), memory.size(), memory.data());
}

void set_converted_input(Executor& executor, std::size_t position, const Sample& sample,
                         const InputSpec& from, const InputSpec& to) {
  const bool same_values = from.type == to.type && from.affine() == to.affine();
  if (same_values && from.shape.size() == to.shape.size()) {
    return set_input(executor, position, sample);
  }
  Sample converted = same_values ? sample : convert_sample(sample, from, to);
  // The two may differ in axes of size 1.
  if (converted.shape.size() != to.shape.size() &&
      element_count(converted.shape) == element_count(to.stored_shape)) {
    converted.shape = to.stored_shape;
  }
  set_input(executor, position, converted);
}

}  // namespace

FedGraph::FedGraph(const CompiledModel& model, int subgraph, const Dataset& dataset,
                   const std::stop_token& stop)
    : model_(model.model()), graph_(&model_->subgraphs.at(subgraph)), dataset_(&dataset) {
  std::size_t taken = 0;
  bool fits = true;
  for (const int input : graph_->inputs) {
    const bool is_state = std::ranges::count(dataset.state_links(), input, &StateLink::input) != 0;
    sources_.push_back(is_state ? kFromState : taken++);
    fits = fits && (is_state || (taken <= dataset.inputs().size() &&
                                 dataset.inputs()[taken - 1].type == graph_->tensors[input].type));
  }
  require(fits && taken == dataset.inputs().size(),
          "the dataset was prepared for other inputs than this graph's; choose it again");
  program_ = model.program(subgraph, stop);
}

FedGraph::FedGraph(const CompiledModel& model, int subgraph, const Dataset& dataset,
                   std::vector<std::size_t> sources, const std::stop_token& stop)
    : model_(model.model()),
      graph_(&model_->subgraphs.at(subgraph)),
      dataset_(&dataset),
      inputs_(input_specs(*model_, subgraph)),
      sources_(std::move(sources)),
      program_(model.program(subgraph, stop)) {}

void FedGraph::feed_state(Executor& executor, bool afresh) const {
  const auto position_of = [](const std::vector<int>& ports, int tensor) {
    return std::ranges::find(ports, tensor) - ports.begin();
  };
  // All are taken first, since an output may be one of the inputs.
  std::vector<Array> states;
  for (const StateLink& link : dataset_->state_links()) {
    states.push_back(executor.output(position_of(graph_->outputs, link.output)));
  }
  for (std::size_t i = 0; i < states.size(); ++i) {
    const int tensor = dataset_->state_links()[i].input;
    const Shape& stored = graph_->tensors[tensor].shape;
    Array& input = executor.input(position_of(graph_->inputs, tensor));
    if (afresh) {
      std::ranges::fill(input.allocate_bytes(stored), std::byte{0});
    } else {
      input.share(states[i],
                  states[i].size() == element_count(stored) ? stored : states[i].shape());
    }
    if (!has_one_scale(input.type(), input.quantization())) continue;
    std::vector<float> real(input.size());
    if (!afresh) read_real_values(states[i], real);
    replace_real_values(real, input);
  }
}

void FedGraph::feed(Executor& executor, std::span<const Sample> values, bool afresh) const {
  feed_state(executor, afresh);
  for (std::size_t position = 0; position < sources_.size(); ++position) {
    const std::size_t source = sources_[position];
    if (source == kFromState) continue;
    if (inputs_.empty()) {
      set_input(executor, position, values[source]);
    } else {
      set_converted_input(executor, position, values[source], dataset_->inputs()[source],
                          inputs_[position]);
    }
  }
}

}  // namespace litelens
