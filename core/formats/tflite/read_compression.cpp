#include "core/base/checked.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/formats/metadata/flatbuffer_entries.h"
#include "core/formats/tflite/read_context.h"

namespace litelens {
namespace {

constexpr int kWidestTableIndex = 7;

// An index never spans more than two bytes.
std::size_t table_index_at(Bytes indices, std::uint64_t position, int bits) {
  const std::uint64_t first = position * bits / 8;
  const unsigned high = load<std::uint8_t>(indices, first);
  const unsigned low = first + 1 < indices.size() ? load<std::uint8_t>(indices, first + 1) : 0U;
  return ((high << 8 | low) >> (16 - bits - position * bits % 8)) & ((1U << bits) - 1);
}

std::string compression_layout_fault(const Model& model, const ReadContext::ValueTable& table,
                                     const Tensor& tensor, std::uint64_t count) {
  if (table.index_bits < 1 || table.index_bits > kWidestTableIndex) {
    return fmt::format("its indices have {} bits, not 1 to {}.", table.index_bits,
                       kWidestTableIndex);
  }
  if (type_bits(tensor.type) < 8 || tensor.sparsity) {
    return fmt::format("no table can stand for a {} tensor.",
                       tensor.sparsity ? "sparse" : type_name(tensor.type));
  }
  if (table.buffer >= model.buffers.size()) {
    return fmt::format("its table is buffer {}, but the model has {}.", table.buffer,
                       counted(model.buffers.size(), "buffer"));
  }
  const auto needed = ceil_div<std::uint64_t>(count * table.index_bits, 8);
  if (tensor.data.size() < needed) {
    return fmt::format("its buffer has {}, but its indices need {}.",
                       counted(tensor.data.size(), "byte"), with_commas(needed));
  }
  const Quantization& quantization = tensor.quantization;
  if (quantization.scales.size() > 1 &&
      (quantization.kind != Quantization::Kind::PerAxis ||
       (quantization.axis != 0 && quantization.axis + 1 != std::ssize(tensor.shape)))) {
    return "its channels lie along neither the first nor the last axis.";
  }
  return {};
}

}  // namespace

void read_compression(ReadContext& context) {
  Model& model = context.model;
  const Bytes entry = model.metadata_named("COMPRESSION_METADATA");
  if (entry.empty()) return;
  Value tree;
  try {
    tree = decode_compression_metadata(entry, context.budget);
    require(tree["schema_version"].integer() <= 1, "its version is newer than this LiteLens");
  } catch (const Error& error) {
    model.warnings.push_back(fmt::format(
        "COMPRESSION_METADATA cannot be read: {}. Compressed weights stay packed.", error.what()));
    return;
  }
  // One owner for all, since Model::release() visits each.
  context.unpacked = std::make_shared<std::deque<std::string>>(1);
  model.external_files.push_back({.memory = {context.unpacked, &context.unpacked->front()}});
  const Value::List& graphs = tree["subgraphs"].items();
  for (std::size_t graph = 0; graph < graphs.size(); ++graph) {
    for (const Value& table : graphs[graph]["lut_tensors"].items()) {
      context.value_tables[{graph, table["tensor"].integer()}] = {
          static_cast<std::uint32_t>(table["value_buffer"].integer()),
          static_cast<int>(table["index_bitwidth"].integer())};
    }
  }
}

std::string unpack_compressed(ReadContext& context, const ReadContext::ValueTable& table,
                              Tensor& tensor) {
  const auto count = static_cast<std::uint64_t>(element_count(tensor.shape).value_or(0));
  if (count == 0) return {};
  const auto damaged = [](const std::string& cause) {
    return fmt::format("it is compressed, but {} Compress the model again.", cause);
  };
  const std::string fault = compression_layout_fault(context.model, table, tensor, count);
  if (!fault.empty()) return damaged(fault);

  const Bytes values = context.model.buffers[table.buffer];
  const std::size_t width = type_bits(tensor.type) / 8;
  const std::size_t channels = std::max<std::size_t>(tensor.quantization->scales.size(), 1);
  const std::size_t table_size = values.size() / width / channels;
  const std::uint64_t run = tensor.quantization->axis == 0 ? count / channels : 1;
  context.budget.spend(count * width);
  std::string plain(count * width, '\0');
  for (std::uint64_t at = 0; at < count; ++at) {
    const std::size_t index = table_index_at(tensor.data, at, table.index_bits);
    if (index >= table_size) {
      return damaged(fmt::format("value {} names entry {} of a table of {}.", at, index,
                                 counted(table_size, "value")));
    }
    const std::size_t entry = at / run % channels * table_size + index;
    std::memcpy(&plain[at * width], &values[entry * width], width);
  }
  tensor.data = bytes_of(context.unpacked->emplace_back(std::move(plain)));
  return {};
}

}  // namespace litelens
