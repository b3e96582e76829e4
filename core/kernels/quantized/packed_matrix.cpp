#include "core/kernels/quantized/packed_matrix.h"

#include "core/base/checked.h"
#include "core/kernels/quantized/integer_math.h"

namespace litelens::quantized {
namespace {

// So many products of 16 by 8 bits always fit in 32.
constexpr std::int64_t kPairsPerWideChunk = 128;

template <typename Packed, typename Read>
std::vector<Packed> pack_panels(MatrixLayout layout, std::int64_t width, Read read) {
  const std::int64_t panel_size = ceil_div<std::int64_t>(layout.depth, 2) * 2 * width;
  std::vector<Packed> packed(ceil_div(layout.units, width) * panel_size);
  for (std::int64_t unit = 0; unit < layout.units; ++unit) {
    Packed* to = packed.data() + unit / width * panel_size + unit % width * 2;
    std::int64_t from = layout.first + unit * layout.unit_stride;
    for (std::int64_t k = 1; k < layout.depth; k += 2) {
      to[0] = static_cast<Packed>(read(from));
      to[1] = static_cast<Packed>(read(from + layout.depth_stride));
      to += 2 * width;
      from += 2 * layout.depth_stride;
    }
    if (layout.depth % 2 != 0) to[0] = static_cast<Packed>(read(from));
  }
  return packed;
}

}  // namespace

PackedMatrix::PackedMatrix(const Weights& weights, const MatrixLayout& layout)
    : units_(layout.units),
      depth_(layout.depth),
      pairs_(ceil_div<std::int64_t>(layout.depth, 2)),
      width_(panel_width()) {
  if (weights.type == Type::Int16) {
    bytes_ = pack_panels<std::int8_t>(layout, width_, [=](auto i) { return weights[i] >> 8; });
    words_ = pack_panels<std::int16_t>(layout, width_, [=](auto i) { return weights[i] & 0xFF; });
  } else if (weights.type == Type::Int8 && weights.zero_point == 0) {
    bytes_ = pack_panels<std::int8_t>(layout, width_, [=](auto i) { return weights.data[i]; });
  } else {
    words_ = pack_panels<std::int16_t>(layout, width_, [=](auto i) { return weights[i]; });
  }
}

Panels PackedMatrix::panels(bool of_bytes, std::int64_t first_pair, std::int64_t pairs) const {
  const std::int64_t skipped = first_pair * 2 * width_;
  return {.bytes = of_bytes ? bytes_.data() + skipped : nullptr,
          .words = of_bytes ? nullptr : words_.data() + skipped,
          .units = units_,
          .pairs = pairs,
          .panel_stride = pairs_ * 2 * width_};
}

void PackedMatrix::multiply(const ProductRows& rows) const {
  multiply_panels(panels(!bytes_.empty(), 0, pairs_), rows);
}

void PackedMatrix::multiply_wide(const ProductRows& rows, double* out,
                                 std::vector<std::int32_t>& scratch) const {
  scratch.resize(std::max<std::size_t>(scratch.size(), rows.count * units_ + kSlack));
  const auto add_part = [&](bool of_bytes, double weight) {
    for (std::int64_t pair = 0; pair < pairs_; pair += kPairsPerWideChunk) {
      multiply_panels(panels(of_bytes, pair, std::min(kPairsPerWideChunk, pairs_ - pair)),
                      {rows.in + 2 * pair, rows.in_stride, rows.count, scratch.data(), units_});
      for (std::int64_t row = 0; row < rows.count; ++row) {
        add_to_wide(&scratch[row * units_], units_, weight, out + row * rows.out_stride);
      }
    }
  };
  if (!bytes_.empty()) add_part(true, words_.empty() ? 1 : 256);
  if (!words_.empty()) add_part(false, 1);
}

void Sums::resize(std::int64_t count) {
  count_ = count;
  narrow_.resize(std::max<std::size_t>(narrow_.size(), count + kSlack));
  if (is_wide_) wide_.assign(count + kSlack, 0);
}

void Sums::clear() { std::fill_n(narrow_.begin(), count_, 0); }

void Sums::multiply(const PackedMatrix& matrix, ProductRows rows, std::int64_t offset) {
  if (is_wide_) {
    matrix.multiply_wide(rows, wide_.data() + offset, narrow_);
  } else {
    rows.out = narrow_.data() + offset;
    matrix.multiply(rows);
  }
}

void Sums::widen() {
  if (is_wide_) add_to_wide(narrow_.data(), count_, 1, wide_.data());
}

std::int64_t rows_per_block(std::int64_t units) {
  return 12 * std::clamp<std::int64_t>(256 / units, 4, 16);
}

}  // namespace litelens::quantized
