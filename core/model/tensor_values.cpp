#include "core/model/tensor_values.h"

#include <algorithm>
#include <array>

#include "core/base/checked.h"
#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/model/element.h"
#include "core/model/scale_layout.h"

namespace litelens {
namespace {

// What an abridged constant without values repeats: a zero of any type, or one empty string.
constexpr std::array<std::byte, 16> kZeroElement{};
constexpr std::array<std::uint32_t, 3> kOneEmptyString{1, 12, 12};

std::int64_t values_held(Type type, Bytes data) {
  return type == Type::String ? load<std::uint32_t>(data, 0)
                              : std::ssize(data) * 8 / type_bits(type);
}

}  // namespace

class TensorValues::ScaleMap {
 public:
  // Null where there is nothing to dequantize with. `graph` holds any scale tensors.
  static std::shared_ptr<const ScaleMap> make(const Shape& shape, const Quantization& quantization,
                                              const Subgraph* graph) {
    using Kind = Quantization::Kind;
    if (quantization.kind == Kind::None || quantization.kind == Kind::Unusable) return nullptr;
    auto layout = ScaleLayout::of(shape, quantization);
    auto map = std::make_shared<ScaleMap>();
    if (quantization.scales_tensor == kNone) {
      require(layout && layout->scale_count() == std::ssize(quantization.scales),
              "{} do not fit the shape {}", counted(quantization.scales.size(), "scale"),
              shape_text(shape));
      map->scales_ = {Type::Float32, std::as_bytes(std::span(quantization.scales))};
      map->zero_points_ = {Type::Int64, std::as_bytes(std::span(quantization.zero_points))};
    } else {
      require(layout && graph != nullptr, "only a constant can be quantized in blocks");
      const auto column = [&](int index) {
        return Column{graph->tensors[index].type, graph->tensors[index].data};
      };
      map->scales_ = column(quantization.scales_tensor);
      if (quantization.zero_points_tensor != kNone) {
        map->zero_points_ = column(quantization.zero_points_tensor);
      }
    }
    map->zero_point_fraction_ = quantization.zero_point_fraction;
    map->layout = std::move(*layout);
    return map;
  }

  Affine at(std::int64_t value) const {
    const std::int64_t index = layout.scale_index(value);
    return {scales_.at(index),
            zero_points_.data.empty() ? 0 : zero_points_.at(index) + zero_point_fraction_};
  }

  ScaleLayout layout;

 private:
  struct Column {
    Type type = Type::Float32;
    Bytes data;

    double at(std::int64_t index) const {
      double value = 0;
      decode_elements(type, data, index, {&value, 1});
      return value;
    }
  };

  Column scales_;
  Column zero_points_;
  double zero_point_fraction_ = 0;
};

TensorValues::TensorValues(const Subgraph& graph, int index) : type_(graph.tensors[index].type) {
  const Tensor& tensor = graph.tensors[index];
  if (const Fault* fault = tensor.blocking_fault()) {
    fail("tensor {} ({}) cannot be read: {}", index, printable(tensor.name), fault->message);
  }
  shape_ = tensor.shape;
  size_ = element_count(shape_).value_or(0);
  if (size_ > 0 && !tensor.is_constant() && !tensor.sparsity) {
    fail("tensor {} ({}) has no stored values: it gets them only when the model runs.", index,
         printable(tensor.name));
  }
  data_ = tensor.data;
  if (tensor.is_abridged) {
    require(type_bits(type_) > 0 || type_ == Type::String,
            "tensor {} ({}) is a {}, which has no values to show.", index, printable(tensor.name),
            type_name(type_));
    if (data_.empty()) {
      data_ =
          type_ == Type::String ? std::as_bytes(std::span(kOneEmptyString)) : Bytes(kZeroElement);
    }
    repeats_ = std::max<std::int64_t>(0, size_ - values_held(type_, data_));
  }
  sparsity_ = tensor.sparsity.get();
  scales_per_value_ = ScaleMap::make(shape_, tensor.quantization, &graph);
}

TensorValues::TensorValues(Type type, Shape shape, Bytes data, const Quantization* quantization)
    : type_(type), shape_(std::move(shape)), data_(data) {
  const auto needed = byte_size(type_, shape_);
  require(needed && *needed <= data.size(), "{} cannot be read as {} {}",
          counted(data.size(), "byte"), shape_text(shape_), type_name(type_));
  size_ = *element_count(shape_);
  if (quantization != nullptr) scales_per_value_ = ScaleMap::make(shape_, *quantization, nullptr);
}

// Walks the levels of a sparse tensor; -1 for a value that is not stored.
std::int64_t TensorValues::stored_position(std::int64_t index) const {
  if (sparsity_ == nullptr) return std::min(index, size_before_repeats() - 1);
  const std::size_t rank = shape_.size();
  const auto& [order, block_map, levels, stored_values] = *sparsity_;
  std::array<std::int64_t, 2 * limits::kTensorRank> coordinates;
  for (std::size_t axis = rank; axis-- > 0; index /= shape_[axis]) {
    coordinates[axis] = index % shape_[axis];
  }
  for (std::size_t level = rank; level < levels.size(); ++level) {
    std::int64_t& whole = coordinates[block_map[order[level] - rank]];
    coordinates[order[level]] = whole % levels[level].size;
    whole /= levels[level].size;
  }
  std::int64_t position = 0;
  for (std::size_t i = 0; i < levels.size(); ++i) {
    const Sparsity::Level& level = levels[i];
    const std::int64_t coordinate = coordinates[order[i]];
    if (level.dense) {
      position = position * level.size + coordinate;
      continue;
    }
    const auto end = level.indices.begin() + level.segments[position + 1];
    const auto found =
        std::lower_bound(level.indices.begin() + level.segments[position], end, coordinate);
    if (found == end || *found != coordinate) return -1;
    position = found - level.indices.begin();
  }
  return position;
}

void TensorValues::read(std::int64_t start, std::span<double> out, Reading reading) const {
  const std::int64_t count = std::ssize(out);
  require(start >= 0 && start <= size_ - count, "values {}+{} are outside a tensor of {}", start,
          count, size_);
  if (type_ == Type::String) {
    for (std::int64_t i = 0; i < count; ++i)
      out[i] = static_cast<double>(string_at(start + i).size());
    return;
  }
  if (sparsity_ == nullptr) {
    const auto listed = std::clamp<std::int64_t>(size_before_repeats() - start, 0, count);
    decode_elements(type_, data_, start, out.first(listed));
    if (listed < count) {
      decode_elements(type_, data_, size_before_repeats() - 1, out.subspan(listed, 1));
      std::ranges::fill(out.subspan(listed + 1), out[listed]);
    }
  } else {
    for (std::int64_t i = 0; i < count; ++i) {
      const std::int64_t position = stored_position(start + i);
      out[i] = 0;
      if (position >= 0) decode_elements(type_, data_, position, out.subspan(i, 1));
    }
  }
  if (reading == Reading::Stored || !is_quantized()) return;
  for (std::int64_t done = 0; done < count;) {
    const Affine affine = scales_per_value_->at(start + done);
    const auto run = std::min(count - done, scales_per_value_->layout.run_length(start + done));
    for (double& value : out.subspan(done, run)) {
      // Adding 0 turns the -0 that a scale of 0 gives into 0.
      value = static_cast<float>(affine.dequantize(value)) + 0.0;
    }
    done += run;
  }
}

double TensorValues::at(std::int64_t index, Reading reading) const {
  double value = 0;
  read(index, {&value, 1}, reading);
  return value;
}

std::string TensorValues::text(std::int64_t index, Reading reading) const {
  require(index >= 0 && index < size_, "value {} is outside a tensor of {}", index, size_);
  if (type_ == Type::String) return std::string(string_at(index));
  if (reading == Reading::Real && is_quantized()) {
    return fmt::format("{}", static_cast<float>(at(index, reading)));
  }
  const std::int64_t position = stored_position(index);
  return position < 0 ? element_text(type_, kZeroElement, 0) : element_text(type_, data_, position);
}

std::size_t TensorValues::value_bytes() const { return ceil_div(type_bits(type_), 8); }

void TensorValues::copy_stored(std::int64_t start, std::span<std::byte> out) const {
  const auto width = static_cast<std::int64_t>(value_bytes());
  if (width == 0 || start < 0 || start >= size_ || out.empty()) return;
  const std::int64_t count = std::min(size_ - start, std::ssize(out) / width);
  const bool packed = type_bits(type_) < 8;
  if (sparsity_ == nullptr && !packed && start + count <= size_before_repeats()) {
    std::memcpy(out.data(), data_.data() + start * width, count * width);
    return;
  }
  for (std::int64_t i = 0; i < count; ++i) {
    const std::int64_t position = stored_position(start + i);
    if (position < 0) {
      std::memset(&out[i * width], 0, width);
    } else if (packed) {
      out[i] = static_cast<std::byte>(packed_element(type_, data_, position));
    } else {
      std::memcpy(&out[i * width], &data_[position * width], width);
    }
  }
}

std::string_view TensorValues::string_at(std::int64_t index) const {
  // The reader checked these offsets, but the file can change underneath.
  const auto position = static_cast<std::uint64_t>(std::min(index, size_before_repeats() - 1));
  const auto offsets = slice(data_, 4 + 4 * position, 8);
  if (type_ != Type::String || index < 0 || index >= size_ || !offsets) return {};
  const auto begin = load<std::uint32_t>(*offsets, 0);
  return as_text(slice(data_, begin, load<std::uint32_t>(*offsets, 4) - begin).value_or(Bytes()));
}

Affine TensorValues::affine_at(std::int64_t index) const {
  return is_quantized() && index >= 0 && index < size_ ? scales_per_value_->at(index) : Affine{};
}

Bytes TensorValues::backing(std::int64_t start, std::int64_t count) const {
  if (sparsity_ != nullptr) return {};
  const int bits = type_bits(type_);
  return slice(data_, start * bits / 8, count * bits / 8).value_or(Bytes());
}

}  // namespace litelens
