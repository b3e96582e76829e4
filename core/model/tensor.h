#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/base/bytes.h"
#include "core/model/shape.h"
#include "core/model/shared.h"
#include "core/model/type.h"

namespace litelens {

inline constexpr int kNone = -1;

// Something wrong with one tensor or operator. The rest of the model is still usable.
struct Fault {
  enum class Kind {
    UnknownType,
    BadShape,
    BadBuffer,
    BadSparsity,
    BadQuantization,
    WrongQuantizedAxis,
    UnknownOperator,
    BadReference,
  };
  Kind kind;
  std::string message;
};

// real = scale × (stored − zero point)
struct Quantization {
  // Unusable: custom details, or parameters that do not fit the tensor (see its faults).
  enum class Kind { None, PerTensor, PerAxis, Blockwise, MultiAxis, Unusable };
  Kind kind = Kind::None;

  // PerTensor and PerAxis: equally long, and for PerAxis as long as shape[axis].
  std::vector<float> scales;
  std::vector<std::int64_t> zero_points;
  int axis = 0;
  int declared_axis = 0;  // Differs from axis where a wrong one was read as 0.

  // Blockwise and MultiAxis keep their parameters in other tensors of the subgraph.
  int scales_tensor = kNone;
  int zero_points_tensor = kNone;  // kNone: all zero.
  int block_size = 0;
  std::vector<int> axes;

  // Recorded ranges, which do not make a tensor quantized.
  std::vector<float> min;
  std::vector<float> max;

  // To add to the zero point, which TensorFlow's MIN_COMBINED does not round.
  double zero_point_fraction = 0;
};

// Validated by the reader: every segment and index is in range, and indices ascend.
struct Sparsity {
  struct Level {
    bool dense = true;
    std::int64_t size = 0;  // The extent of this level's dimension, for sparse levels too.
    std::vector<std::int32_t> segments;
    std::vector<std::int32_t> indices;
  };
  std::vector<int> traversal_order;
  std::vector<int> block_map;
  std::vector<Level> levels;  // In traversal order.
  std::int64_t stored_values = 0;
};

struct Tensor {
  std::string name;
  Type type = Type::Float32;
  Shape shape;                    // 1 where the signature has -1.
  Shared<Shape> shape_signature;  // -1 for an unknown dimension.
  bool has_name = false;
  bool has_shape = false;
  bool has_rank = false;
  bool is_variable = false;
  bool is_shape_unknown = false;  // The file says nothing, so an empty `shape` is no scalar.

  // A constant whose `data` holds only its first values. The last of them repeats, and without any
  // all are zero.
  bool is_abridged = false;

  std::uint32_t buffer = 0;
  // The stored bytes, at any alignment. They stay in the mapping; see TensorValues.
  Bytes data;
  Shared<std::string> external_file;  // Where an external buffer lives.

  Shared<Quantization> quantization;
  std::shared_ptr<const Sparsity> sparsity;
  Shared<std::vector<Fault>> faults;

  std::vector<int> consumers;  // Ascending, each operator once.
  int producer = kNone;        // The first operator that writes it.

  // Depends on a graph input or on state. The others are constants or computed from them alone.
  bool is_activation = false;

  bool is_constant() const { return !data.empty() || is_abridged || external_file.has_value(); }
  bool is_quantized() const { return quantization->kind != Quantization::Kind::None; }
  bool is_dynamic() const;
  const Shape& display_shape() const { return shape_signature ? *shape_signature : shape; }

  // The stored size of a constant, otherwise the size its shape implies; 0 if that is unknown.
  std::uint64_t bytes() const;

  // The first fault that keeps the stored values from being read or computed with, if any.
  const Fault* blocking_fault() const;
};

// Its display_shape(), or "unknown".
std::string shape_text_of(const Tensor& tensor);

}  // namespace litelens
