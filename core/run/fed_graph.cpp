#include "core/run/fed_graph.h"

#include <algorithm>
#include <numeric>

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
    : model_(model.model()), dataset_(&dataset), sources_(dataset.inputs().size()) {
  const Subgraph& graph = model_->subgraphs.at(subgraph);
  const auto same_type = [&](int tensor, const InputSpec& input) {
    return graph.tensors[tensor].type == input.type;
  };
  require(std::ranges::equal(graph.inputs, dataset.inputs(), same_type),
          "the dataset was prepared for other inputs than this graph's; choose it again");
  std::iota(sources_.begin(), sources_.end(), 0);
  program_ = model.program(subgraph, stop);
}

FedGraph::FedGraph(const CompiledModel& model, int subgraph, const Dataset& dataset,
                   std::vector<std::size_t> sources, const std::stop_token& stop)
    : model_(model.model()),
      dataset_(&dataset),
      inputs_(input_specs(*model_, subgraph)),
      sources_(std::move(sources)),
      program_(model.program(subgraph, stop)) {}

void FedGraph::feed(Executor& executor, std::span<const Sample> values) const {
  for (std::size_t position = 0; position < sources_.size(); ++position) {
    const std::size_t source = sources_[position];
    if (inputs_.empty()) {
      set_input(executor, position, values[source]);
    } else {
      set_converted_input(executor, position, values[source], dataset_->inputs()[source],
                          inputs_[position]);
    }
  }
}

}  // namespace litelens
