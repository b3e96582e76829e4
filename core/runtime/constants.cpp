#include <algorithm>

#include "core/model/tensor_values.h"
#include "core/runtime/plan.h"

namespace litelens {
namespace {

bool has_padding_in(const SharedBytes& file, Bytes data) {
  const std::size_t offset = reinterpret_cast<std::uintptr_t>(data.data()) -
                             reinterpret_cast<std::uintptr_t>(file.view.data());
  return slice(file.view, offset, data.size() + kArrayPadding).has_value();
}

bool is_usable_in_place(const Model& model, const Tensor& tensor) {
  if (tensor.sparsity || type_bits(tensor.type) < 8 || tensor.data.empty()) return false;
  const auto padded = [&](const SharedBytes& file) { return has_padding_in(file, tensor.data); };
  return reinterpret_cast<std::uintptr_t>(tensor.data.data()) % element_bytes(tensor.type) == 0 &&
         (padded(model.source.bytes) || std::ranges::any_of(model.external_files, padded));
}

}  // namespace

Array load_constant(const Model& model, const Subgraph& graph, int index, Resources& resources) {
  const Tensor& tensor = graph.tensors[index];
  const TensorValues values(graph, index);
  if (is_usable_in_place(model, tensor)) {
    return Array::view(tensor.type, tensor.shape, tensor.data.data(), &*tensor.quantization);
  }
  Array array(tensor.type, nullptr, &*tensor.quantization);
  if (tensor.type == Type::String) {
    std::int64_t next = 0;
    for (StringHandle& text : array.allocate<StringHandle>(tensor.shape)) {
      text = resources.intern(values.string_at(next++));
    }
  } else {
    values.copy_stored(0, array.allocate_bytes(tensor.shape));
    model.release(tensor.data);
  }
  return array;
}

}  // namespace litelens
