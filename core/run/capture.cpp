#include "core/run/capture.h"

#include <algorithm>
#include <climits>

#include "core/base/text.h"
#include "core/run/sample_run.h"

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

CapturedTensor capture_tensor(const CompiledModel& compiled, int subgraph, int tensor,
                              const Dataset& dataset, std::size_t sample, bool keep_state,
                              const std::stop_token& stop) {
  const ModelPtr& model = compiled.model();
  const FedGraph fed(compiled, subgraph, dataset, stop);
  SampleRun run({&fed, 1}, dataset, keep_state);
  TensorCapture capture(tensor);
  run.run_alone(sample, &capture, stop);
  model->require_unchanged();
  require(capture.captured.has_value(), "tensor {} is not computed from the graph's inputs",
          tensor);
  capture.captured->model = model;
  capture.captured->quantization = &*model->subgraphs[subgraph].tensors[tensor].quantization;
  return std::move(*capture.captured);
}

}  // namespace litelens
