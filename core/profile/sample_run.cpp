#include "core/profile/sample_run.h"

#include <algorithm>
#include <climits>

#include "core/base/text.h"

namespace litelens {
namespace {

// A count, the offset of each string and of the end, then the text.
std::vector<std::byte> packed_strings(std::span<const StringHandle> strings) {
  std::vector<std::int32_t> header = {static_cast<std::int32_t>(strings.size())};
  std::string text;
  const std::size_t start = (strings.size() + 2) * sizeof(std::int32_t);
  for (const StringHandle string : strings) {
    header.push_back(static_cast<std::int32_t>(start + text.size()));
    if (string != nullptr) text += *string;
    require(start + text.size() <= INT32_MAX, "the tensor holds too much text to show");
  }
  header.push_back(static_cast<std::int32_t>(start + text.size()));
  text.insert(0, as_text(std::as_bytes(std::span(header))));
  return {bytes_of(text).begin(), bytes_of(text).end()};
}

class TensorCapture : public Observer {
 public:
  explicit TensorCapture(int tensor) : tensor_(tensor) {}

  void on_tensor(int tensor, Array& value) override {
    if (tensor != tensor_ || !value.has_value()) return;
    require(value.type() == Type::String || type_bits(value.type()) > 0,
            "tensor {} is a {}, which has no values to show", tensor, type_name(value.type()));
    captured = CapturedTensor{.type = widened_type(value.type()), .shape = value.shape()};
    if (value.type() == Type::String) {
      captured->bytes = packed_strings(value.values<StringHandle>());
    } else {
      captured->bytes.assign(value.bytes().begin(), value.bytes().end());
    }
  }

  std::optional<CapturedTensor> captured;

 private:
  int tensor_;
};

}  // namespace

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

void require_dataset_for(const Subgraph& graph, const Dataset& dataset) {
  const auto same_type = [&](int tensor, const InputSpec& input) {
    return graph.tensors[tensor].type == input.type;
  };
  require(std::ranges::equal(graph.inputs, dataset.inputs(), same_type),
          "the dataset was prepared for other inputs than this graph's; choose it again");
}

void run_sample(Executor& executor, const Dataset& dataset, std::size_t sample, Observer* observer,
                const std::stop_token& stop) {
  thread_local Sample values;
  for (std::size_t position = 0; position < dataset.inputs().size(); ++position) {
    dataset.read(sample, position, values);
    set_input(executor, position, values);
  }
  try {
    executor.run(observer, stop, sample);
  } catch (const Error& error) {
    fail("running {}: {}", printable(dataset.sample_name(sample)), error.what());
  }
}

CapturedTensor capture_tensor(const ModelPtr& model, int subgraph, int tensor,
                              const Dataset& dataset, std::size_t sample, bool keep_state,
                              const std::stop_token& stop) {
  const Subgraph& graph = model->subgraphs.at(subgraph);
  require_dataset_for(graph, dataset);
  Executor executor(compile(model, subgraph, stop));
  for (std::size_t earlier = 0; keep_state && earlier < sample; ++earlier) {
    run_sample(executor, dataset, earlier, nullptr, stop);
  }
  TensorCapture capture(tensor);
  run_sample(executor, dataset, sample, &capture, stop);
  model->require_unchanged();
  require(capture.captured.has_value(), "tensor {} is not computed from the graph's inputs",
          tensor);
  capture.captured->model = model;
  capture.captured->quantization = &graph.tensors[tensor].quantization;
  return std::move(*capture.captured);
}

}  // namespace litelens
