#include "core/base/checked.h"
#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/formats/tflite/read_context.h"

namespace litelens {
namespace {

void read_tensor_shape(ReadContext& context, const tflite::Tensor& stored, Tensor& tensor) {
  tensor.has_shape = stored.shape() != nullptr;
  tensor.has_rank = stored.has_rank();
  const auto rank =
      std::max(or_empty(stored.shape()).size(), or_empty(stored.shape_signature()).size());
  if (rank > limits::kTensorRank) {
    tensor.faults.edit().push_back(
        {Fault::Kind::BadShape,
         fmt::format("its rank of {} is past the limit of {}.", rank, limits::kTensorRank)});
    return;
  }
  tensor.shape = context.copy<std::int64_t>(stored.shape());
  if (stored.shape_signature() != nullptr) {
    tensor.shape_signature = context.copy<std::int64_t>(stored.shape_signature());
  }
  if (!element_count(tensor.shape)) {
    tensor.faults.edit().push_back(
        {Fault::Kind::BadShape,
         fmt::format("its shape {} is negative or holds more than {} values.",
                     shape_text(tensor.shape), with_commas(limits::kTensorValues))});
  }
}

// Points the tensor at its bytes. Returns what is wrong, if anything.
std::string attach_data(const ReadContext& context, const tflite::Tensor& stored, Tensor& tensor) {
  tensor.buffer = stored.buffer();
  if (tensor.buffer != 0) {
    if (tensor.buffer >= context.model.buffers.size()) {
      return fmt::format("it names buffer {}, but the model has {}.", tensor.buffer,
                         counted(context.model.buffers.size(), "buffer"));
    }
    const auto fault = context.buffer_faults.find(tensor.buffer);
    if (fault != context.buffer_faults.end()) return fault->second;
    tensor.data = context.model.buffers[tensor.buffer];
  }
  if (stored.external_buffer() == 0) return {};
  if (!tensor.data.empty()) return "it has both a buffer and an external buffer.";
  const auto external = context.externals.find(stored.external_buffer());
  if (external == context.externals.end()) {
    return fmt::format("its external buffer {:#x} is not listed.", stored.external_buffer());
  }
  tensor.external_file = external->second.file;
  tensor.data = external->second.data;
  return external->second.fault;
}

std::string string_table_fault(ReadContext& context, Bytes data, std::int64_t count) {
  const auto header = static_cast<std::uint64_t>(4 * (count + 2));
  if (data.size() < header || load<std::int32_t>(data, 0) != count) {
    return fmt::format("its buffer does not hold {}.", counted(count, "string"));
  }
  context.budget.spend(header);
  std::uint64_t previous = header;
  for (std::uint64_t at = 4; at < header; at += 4) {
    const std::uint64_t offset = load<std::uint32_t>(data, at);
    if (offset < previous || offset > data.size()) return "a string lies outside its buffer.";
    previous = offset;
  }
  return {};
}

// TensorFlow Lite ignores bytes after the last value, so the tensor is cut to its values.
std::string data_length_fault(ReadContext& context, Tensor& tensor) {
  if (!tensor.is_constant() && !tensor.sparsity) return {};
  const std::int64_t count =
      tensor.sparsity ? tensor.sparsity->stored_values : element_count(tensor.shape).value_or(0);
  if (tensor.type == Type::String) return string_table_fault(context, tensor.data, count);
  if (type_bits(tensor.type) == 0) {
    return fmt::format("a {} tensor has no stored form.", type_name(tensor.type));
  }
  const auto needed =
      static_cast<std::uint64_t>(ceil_div<std::int64_t>(count * type_bits(tensor.type), 8));
  if (tensor.data.size() >= needed) {
    if (needed > 0) tensor.data = tensor.data.first(needed);
    return {};
  }
  return fmt::format("its buffer has {}, but {} of {} need {}. Convert the model again.",
                     counted(tensor.data.size(), "byte"), counted(count, "value"),
                     type_name(tensor.type), with_commas(needed));
}

}  // namespace

Tensor read_tensor(ReadContext& context, const tflite::Tensor& stored, std::int64_t index) {
  context.budget.spend(sizeof(Tensor));
  Tensor tensor;
  tensor.has_name = stored.name() != nullptr;
  tensor.name = context.copy(stored.name());
  tensor.is_variable = stored.is_variable();

  const int type = static_cast<int>(stored.type());
  const bool known = type >= 0 && type < static_cast<int>(Type::Unknown);
  tensor.type = known ? static_cast<Type>(type) : Type::Unknown;
  if (!known) {
    tensor.faults.edit().push_back(
        {Fault::Kind::UnknownType,
         fmt::format("its type, number {}, is newer than this LiteLens.", type)});
  }
  read_tensor_shape(context, stored, tensor);

  std::string buffer_fault = attach_data(context, stored, tensor);
  if (stored.sparsity() != nullptr && tensor.faults.empty()) {
    read_sparsity(context, *stored.sparsity(), tensor);
  }
  const bool readable = buffer_fault.empty() && tensor.faults.empty();
  const auto faults_before_scales = std::ssize(tensor.faults);
  if (stored.quantization() != nullptr) read_quantization(context, *stored.quantization(), tensor);
  if (readable) {
    const auto table = context.value_tables.find({context.model.subgraphs.size(), index});
    buffer_fault = table == context.value_tables.end()
                       ? data_length_fault(context, tensor)
                       : unpack_compressed(context, table->second, tensor);
  }
  context.budget.spend(buffer_fault.size() +
                       (tensor.external_file ? tensor.external_file->size() : 0));
  if (!buffer_fault.empty()) {
    tensor.faults.edit().insert(tensor.faults.begin() + faults_before_scales,
                                {Fault::Kind::BadBuffer, buffer_fault});
  }
  return tensor;
}

}  // namespace litelens
