#include "core/formats/metadata/channel_gains.h"

#include <algorithm>

#include "core/formats/instrument/splice.h"
#include "core/model/operator_table.h"

namespace litelens {
namespace {

constexpr std::uint32_t kChannelGainsVersion = 1;

struct GainsRecord {
  std::uint32_t subgraph;
  std::uint32_t tensor;
  std::uint32_t channels;
};

bool fits_model(const GainsRecord& record, const Model& model) {
  if (record.subgraph >= model.subgraphs.size()) return false;
  const std::vector<Tensor>& tensors = model.subgraphs[record.subgraph].tensors;
  return record.tensor < tensors.size() && record.channels > 0 &&
         !tensors[record.tensor].shape.empty() &&
         tensors[record.tensor].shape.back() == record.channels;
}

template <typename Combine>
void combine_with_gains(std::span<const float> gains, std::span<float> values, Combine combine) {
  for (; !gains.empty() && values.size() >= gains.size(); values = values.subspan(gains.size())) {
    std::ranges::transform(values, gains, values.begin(), combine);
  }
}

std::vector<float> weight_gains(const Shape& shape, int channel_axis, const std::vector<float>& in,
                                const std::vector<float>& out) {
  std::vector<float> factors(element_count(shape).value_or(0), 1);
  const std::size_t outputs = shape[channel_axis];
  if (factors.empty() || (!out.empty() && out.size() != outputs)) return {};
  // Depthwise weights have their outputs last. Those of other layers read a group of inputs each.
  const bool is_depthwise = channel_axis > 0;
  const std::size_t group = is_depthwise ? 1 : shape.back();
  const std::size_t groups = std::max<std::size_t>(in.size() / group, 1);
  for (std::size_t index = 0; index < factors.size(); ++index) {
    const std::size_t output = is_depthwise ? index % outputs : index / (factors.size() / outputs);
    if (!out.empty()) factors[index] = out[output];
    if (in.empty()) continue;
    const std::size_t first = shape.size() > 2 ? output * groups / outputs * group : 0;
    factors[index] /= in[(first + index % group) % in.size()];
  }
  return factors;
}

}  // namespace

std::vector<float> tensor_gains(const ChannelGains& gains, int tensor) {
  const auto found = gains.find(tensor);
  if (found == gains.end()) return {};
  std::vector<float> factors(found->second.size());
  std::ranges::transform(found->second, factors.begin(), gain_of);
  return factors;
}

std::vector<float> constant_gains(const Subgraph& graph, const Operator& op, int constant,
                                  const ChannelGains& gains) {
  const Tensor& tensor = graph.tensors[constant];
  if (gains.empty() || tensor.shape.empty() || op.outputs.empty()) return {};
  const std::vector<float> out = tensor_gains(gains, op.outputs[0]);
  const auto ports = layer_ports(graph, op);
  if (ports && op.input(ports->weights) == constant) {
    const std::vector<float> in = tensor_gains(gains, op.input(ports->input));
    if (in.empty() && out.empty()) return {};
    return weight_gains(tensor.shape, ports->channel_axis, in, out);
  }
  const bool is_added = ports || op.code == Op::ADD || op.code == Op::SUB;
  if (!is_added || std::ssize(out) != tensor.shape.back() ||
      (is_integer(tensor.type) && !tensor.is_quantized())) {
    return {};
  }
  std::vector<float> factors(element_count(tensor.shape).value_or(0), 1);
  apply_gains(out, factors);
  return factors;
}

std::vector<float> gain_ratios(std::vector<float> gains, const std::vector<float>& base) {
  if (gains.empty()) gains.assign(base.size(), 1);
  remove_gains(base, gains);
  return gains;
}

void apply_gains(std::span<const float> gains, std::span<float> values) {
  combine_with_gains(gains, values, std::multiplies());
}

void remove_gains(std::span<const float> gains, std::span<float> values) {
  combine_with_gains(gains, values, std::divides());
}

std::vector<ChannelGains> read_channel_gains(const Model& model) {
  std::vector<ChannelGains> gains(model.subgraphs.size());
  const Bytes entry = model.metadata_named(kChannelGainsEntry);
  std::size_t at = sizeof(kChannelGainsVersion);
  if (entry.size() < at || load<std::uint32_t>(entry, 0) != kChannelGainsVersion) return gains;
  while (entry.size() - at >= sizeof(GainsRecord)) {
    const auto record = load<GainsRecord>(entry, at);
    const auto steps = slice(entry, at + sizeof(record), record.channels);
    if (!steps) break;
    at += sizeof(record) + record.channels;
    if (!fits_model(record, model)) continue;
    const std::string_view stored = as_text(*steps);
    gains[record.subgraph][static_cast<int>(record.tensor)].assign(stored.begin(), stored.end());
  }
  return gains;
}

std::string channel_gains_entry(const std::vector<ChannelGains>& gains) {
  std::string records;
  for (std::uint32_t subgraph = 0; subgraph < gains.size(); ++subgraph) {
    for (const auto& [tensor, steps] : gains[subgraph]) {
      records += stored_form(GainsRecord{subgraph, static_cast<std::uint32_t>(tensor),
                                         static_cast<std::uint32_t>(steps.size())});
      records.append(steps.begin(), steps.end());
    }
  }
  return records.empty() ? records : stored_form(kChannelGainsVersion) + records;
}

}  // namespace litelens
