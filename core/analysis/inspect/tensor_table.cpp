#include "core/analysis/inspect/tensor_table.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/model/affine.h"
#include "core/model/numbering.h"

namespace litelens {
namespace {

constexpr std::size_t kSuggestedTensors = 8;

std::string index_cell(int index) { return index == kNone ? "" : std::to_string(index); }

// In brackets, so that no spreadsheet reads a list as a number or a formula.
template <typename T>
std::string list_cell(const std::vector<T>& items) {
  return fmt::format("[{}]", fmt::join(items, " "));
}

template <typename T>
std::string parameter_cell(const std::vector<T>& items) {
  return items.size() > 1 ? list_cell(items) : fmt::format("{}", fmt::join(items, ""));
}

std::string zero_points_cell(const Quantization& quantization) {
  if (quantization.zero_point_fraction == 0) return parameter_cell(quantization.zero_points);
  return fmt::format("{}", affine_of(quantization).zero_point);
}

std::string quantization_cells(const Quantization& quantization) {
  const bool in_tensors = quantization.scales_tensor != kNone;
  std::vector<int> axes = quantization.axes;
  if (quantization.kind == Quantization::Kind::PerAxis) axes = {quantization.axis};
  return fmt::format(
      "{},{},{},{},{},{},{}", quantization_kind_name(quantization.kind),
      parameter_cell(quantization.scales), zero_points_cell(quantization), parameter_cell(axes),
      in_tensors ? std::to_string(quantization.block_size) : "",
      index_cell(quantization.scales_tensor), index_cell(quantization.zero_points_tensor));
}

}  // namespace

std::string_view quantization_kind_name(Quantization::Kind kind) {
  static constexpr std::array<std::string_view, 6> kNames{"none",      "per-tensor", "per-axis",
                                                          "blockwise", "multi-axis", "unusable"};
  return kNames[static_cast<std::size_t>(kind)];
}

std::vector<std::string_view> tensor_roles(const Subgraph& graph) {
  std::vector<std::string_view> roles;
  roles.reserve(graph.tensors.size());
  for (const Tensor& tensor : graph.tensors) {
    roles.emplace_back(tensor.is_constant()   ? "constant"
                       : tensor.is_variable   ? "variable"
                       : tensor.is_activation ? "activation"
                                              : "other");
  }
  for (const int output : graph.outputs) roles[output] = "output";
  for (const int input : graph.inputs) roles[input] = "input";
  return roles;
}

void write_tensor_table_csv(const Subgraph& graph,
                            const std::function<void(std::string_view)>& write) {
  write(
      "index,name,role,type,shape,shape_signature,bytes,quantization,scale,zero_point,"
      "quantized_dimension,block_size,scales_tensor,zero_points_tensor,faults\n");
  const std::vector<std::string_view> roles = tensor_roles(graph);
  for (std::size_t i = 0; i < graph.tensors.size(); ++i) {
    const Tensor& tensor = graph.tensors[i];
    std::string faults;
    for (const Fault& fault : tensor.faults) faults += (faults.empty() ? "" : " ") + fault.message;
    const auto shape_cell = [&](const Shape& shape) {
      return tensor.is_shape_unknown ? std::string() : list_cell(shape);
    };
    write(fmt::format("{},{},{},{},{},{},{},{},{}\n", i, spreadsheet_cell(tensor.name), roles[i],
                      type_name(tensor.type), shape_cell(tensor.shape),
                      shape_cell(tensor.display_shape()),
                      tensor.is_shape_unknown ? std::string() : std::to_string(tensor.bytes()),
                      quantization_cells(tensor.quantization), spreadsheet_cell(faults)));
  }
}

int find_tensor(const Subgraph& graph, std::string_view index_or_name) {
  const char* end = index_or_name.data() + index_or_name.size();
  int index = 0;
  const char* begin = index_or_name.data();
  const auto parsed = std::from_chars(begin, end, index);
  const bool is_number = parsed.ptr == end && !index_or_name.empty();
  if (is_number && parsed.ec == std::errc() && index >= 0 && index < std::ssize(graph.tensors)) {
    return index;
  }
  std::vector<int> exact;
  std::string similar;
  std::size_t suggestions = 0;
  const std::string lower = ascii_lower(index_or_name);
  for (int i = 0; i < std::ssize(graph.tensors); ++i) {
    const std::string& name = graph.tensors[i].name;
    if (name == index_or_name) exact.push_back(i);
    if (suggestions < kSuggestedTensors && ascii_lower(name).find(lower) != std::string::npos) {
      similar += fmt::format("\n  {}  {}", tensor_number(i), printable(name));
      ++suggestions;
    }
  }
  if (exact.size() == 1) return exact[0];
  const int marked = typed_tensor_number(index_or_name).value_or(kNone);
  if (exact.empty() && marked >= 0 && marked < std::ssize(graph.tensors)) return marked;
  require(exact.empty(), "{} are named \"{}\". Give an index instead: {}.",
          counted(exact.size(), "tensor"), printable(index_or_name),
          fmt::join(std::span(exact).first(std::min(exact.size(), kSuggestedTensors)), ", "));
  require(!is_number, "there is no tensor {}: the subgraph has {}, numbered from 0.", index_or_name,
          counted(graph.tensors.size(), "tensor"));
  fail("no tensor is named \"{}\". {}", printable(index_or_name),
       similar.empty() ? "\"litelens-cli tensors\" lists them." : "Similar names:" + similar);
}

}  // namespace litelens
