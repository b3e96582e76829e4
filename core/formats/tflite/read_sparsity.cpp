#include <algorithm>

#include "core/base/error.h"
#include "core/formats/tflite/read_context.h"

namespace litelens {
namespace {

std::vector<std::int32_t> sparse_indices(ReadContext& context, tflite::SparseIndexVector type,
                                         const void* table) {
  if (table == nullptr) return {};
  switch (type) {
    case tflite::SparseIndexVector::Int32Vector:
      return context.copy<std::int32_t>(static_cast<const tflite::Int32Vector*>(table)->values());
    case tflite::SparseIndexVector::Uint16Vector:
      return context.copy<std::int32_t>(static_cast<const tflite::Uint16Vector*>(table)->values());
    case tflite::SparseIndexVector::Uint8Vector:
      return context.copy<std::int32_t>(static_cast<const tflite::Uint8Vector*>(table)->values());
    default:
      return {};
  }
}

// The tensor's own axes come first, in any order, and then those of the blocks.
bool is_valid_traversal(const Sparsity& sparsity, int rank) {
  const auto& order = sparsity.traversal_order;
  if (order.size() != rank + sparsity.block_map.size() || order.size() != sparsity.levels.size() ||
      std::ssize(sparsity.block_map) > rank) {
    return false;
  }
  for (int i = 0; i < std::ssize(order); ++i) {
    const bool in_range = order[i] >= 0 && order[i] < std::ssize(order);
    if (!in_range || (i < rank) != (order[i] < rank) || std::ranges::count(order, order[i]) > 1) {
      return false;
    }
  }
  return std::ranges::all_of(sparsity.block_map, [&](int axis) {
    return axis >= 0 && axis < rank && std::ranges::count(sparsity.block_map, axis) == 1;
  });
}

bool is_valid_csr(const Sparsity::Level& level, std::int64_t parents) {
  if (std::ssize(level.segments) != parents + 1 || level.segments.front() != 0 ||
      level.segments.back() != std::ssize(level.indices) ||
      !std::ranges::is_sorted(level.segments)) {
    return false;
  }
  for (std::int64_t parent = 0; parent < parents; ++parent) {
    std::int32_t previous = -1;
    for (auto at = level.segments[parent]; at < level.segments[parent + 1]; ++at) {
      if (level.indices[at] <= previous || level.indices[at] >= level.size) return false;
      previous = level.indices[at];
    }
  }
  return true;
}

// Fills in the levels' sizes and the number of stored values. Returns what is wrong, if anything.
const char* complete_sparsity(Sparsity& sparsity, Shape blocks) {
  const int rank = static_cast<int>(blocks.size());
  if (!is_valid_traversal(sparsity, rank)) return "its traversal order does not fit its shape";
  for (int i = rank; i < std::ssize(sparsity.levels); ++i) {
    const Sparsity::Level& level = sparsity.levels[i];
    std::int64_t& size = blocks[sparsity.block_map[sparsity.traversal_order[i] - rank]];
    if (!level.dense || level.size <= 0 || size % level.size != 0 || size == 0) {
      return "its blocks do not divide its shape";
    }
    size /= level.size;
  }
  std::int64_t positions = 1;
  for (int i = 0; i < std::ssize(sparsity.levels); ++i) {
    Sparsity::Level& level = sparsity.levels[i];
    const std::int64_t size = i < rank ? blocks[sparsity.traversal_order[i]] : level.size;
    if (level.dense && level.size != size) return "a dense level does not fit its shape";
    level.size = size;
    if (!level.dense && !is_valid_csr(level, positions)) {
      return "its indices are out of range or out of order";
    }
    positions = level.dense ? positions * size : std::ssize(level.indices);
  }
  sparsity.stored_values = positions;
  return nullptr;
}

}  // namespace

void read_sparsity(ReadContext& context, const tflite::SparsityParameters& stored, Tensor& tensor) {
  auto sparsity = std::make_shared<Sparsity>();
  sparsity->traversal_order = context.copy<int>(stored.traversal_order());
  sparsity->block_map = context.copy<int>(stored.block_map());
  for (const tflite::DimensionMetadata* level : or_empty(stored.dim_metadata())) {
    context.budget.spend(sizeof(Sparsity::Level));
    sparsity->levels.push_back(
        {level->format() == tflite::DimensionType::DENSE, level->dense_size(),
         sparse_indices(context, level->array_segments_type(), level->array_segments()),
         sparse_indices(context, level->array_indices_type(), level->array_indices())});
  }
  const char* fault = tensor.type == Type::String ? "strings cannot be sparse"
                                                  : complete_sparsity(*sparsity, tensor.shape);
  if (fault != nullptr) {
    tensor.faults.edit().push_back(
        {Fault::Kind::BadSparsity,
         fmt::format("it is sparse, but {}. Convert the model again.", fault)});
  } else {
    tensor.sparsity = std::move(sparsity);
  }
}

}  // namespace litelens
