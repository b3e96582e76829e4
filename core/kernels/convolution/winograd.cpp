#include "core/kernels/convolution/winograd.h"

#include <algorithm>

#include "core/base/checked.h"
#include "core/kernels/convolution/winograd_transforms.h"

namespace litelens {
namespace {

// The transforms take whole vectors of any instruction set.
constexpr std::int64_t kWinogradChannelMultiple = 16;

// The filter's transform along one axis.
constexpr float kFilterTransform[4][3] = {
    {1, 0, 0}, {0.5F, 0.5F, 0.5F}, {0.5F, -0.5F, 0.5F}, {0, 0, 1}};

// The 4×4 products of a tile are made a row at a time, which keeps them in cache. A row comes from
// two of the tile's input rows, and goes into one or both of its output rows.
struct WinogradPass {
  int row;
  int input_row;
  int other_row;
  float other_sign;
  float output_signs[2];
};
constexpr WinogradPass kWinogradPasses[4] = {
    {1, 1, 2, 1, {1, 1}}, {2, 2, 1, -1, {1, -1}}, {0, 0, 2, -1, {1, 0}}, {3, 1, 3, -1, {0, -1}}};

std::int64_t winograd_tiles(const Window2d& window) {
  return ceil_div<std::int64_t>(window.rows.output, 2) *
         ceil_div<std::int64_t>(window.columns.output, 2);
}

// Some tiles of an image, counted row by row, with room for one row of their terms and products.
class TileBlock {
 public:
  TileBlock(const ConvolutionImage& image, std::int64_t tiles, std::int64_t inputs,
            std::int64_t outputs)
      : image_(image),
        inputs_(inputs),
        outputs_(outputs),
        // One line more than the tiles need, or the four parts would compete for cache sets.
        terms_step_(tiles * inputs + kWinogradChannelMultiple),
        products_step_(tiles * outputs + kWinogradChannelMultiple),
        memory_(image.scratch),
        terms_(memory_.allocate<float>({4 * (terms_step_ + products_step_)}).data()),
        products_(terms_ + 4 * terms_step_),
        zeros_(inputs) {}

  void choose(std::int64_t first, std::int64_t count) {
    const auto across = ceil_div<std::int64_t>(image_.window.columns.output, 2);
    corners_.clear();
    for (std::int64_t tile = first; tile < first + count; ++tile) {
      corners_.push_back({tile / across * 2, tile % across * 2});
    }
  }

  void transform_input(const WinogradPass& pass) {
    simd::WinogradInput row{.others_sign = pass.other_sign,
                            .channels = static_cast<std::size_t>(inputs_),
                            .terms = terms_,
                            .step = static_cast<std::size_t>(terms_step_)};
    for (const Corner corner : corners_) {
      locate_row(corner, pass.input_row, row.pixels);
      locate_row(corner, pass.other_row, row.others);
      simd::transform_input(row);
      row.terms += inputs_;
    }
  }

  void multiply_by(const std::array<PackedWeights, 4>& weights) {
    for (int part = 0; part < 4; ++part) {
      multiply(strided_rows(terms_ + part * terms_step_, corners_.size(), inputs_), weights[part],
               {products_ + part * products_step_, static_cast<std::size_t>(outputs_)});
    }
  }

  bool add_to_output(const WinogradPass& pass, const float* bias) {
    const auto& [rows, columns] = image_.window;
    const bool is_last = pass.output_signs[0] == 0 || pass.output_signs[1] == 0;
    simd::WinogradOutput row{.products = products_,
                             .step = static_cast<std::size_t>(products_step_),
                             .channels = static_cast<std::size_t>(outputs_),
                             .bias = &pass == kWinogradPasses ? bias : nullptr,
                             .clamp = is_last ? image_.clamp : Clamp()};
    for (const auto [y, x] : corners_) {
      for (int down = 0; down < 2 && y + down < rows.output; ++down) {
        row.sign = pass.output_signs[down];
        row.pixels[0] = image_.output + ((y + down) * columns.output + x) * outputs_;
        row.pixels[1] = x + 1 < columns.output ? row.pixels[0] + outputs_ : nullptr;
        if (row.sign != 0 && !simd::transform_output(row)) return false;
      }
      row.products += outputs_;
    }
    return true;
  }

 private:
  struct Corner {
    std::int64_t y;
    std::int64_t x;
  };

  void locate_row(Corner corner, int down, const float* (&pixels)[4]) const {
    const auto& [rows, columns] = image_.window;
    const std::int64_t y = corner.y - rows.pad_before + down;
    for (int across = 0; across < 4; ++across) {
      const std::int64_t x = corner.x - columns.pad_before + across;
      pixels[across] = rows.has_input(y) && columns.has_input(x)
                           ? image_.input + (y * columns.input + x) * inputs_
                           : zeros_.data();
    }
  }

  const ConvolutionImage& image_;
  std::int64_t inputs_;
  std::int64_t outputs_;
  std::int64_t terms_step_;
  std::int64_t products_step_;
  Array memory_;
  float* terms_;
  float* products_;
  std::vector<float> zeros_;
  std::vector<Corner> corners_;  // In the output.
};

}  // namespace

// With fewer channels the transforms cost more than they save; with fewer tiles, reading the
// larger weights does.
bool WinogradConvolution::suits(const ConvolutionFilter& filter, const Window2d& window) {
  const auto fits = [](const WindowAxis& axis, std::int64_t channels) {
    return axis.size == 3 && axis.stride == 1 && axis.dilation == 1 && axis.output >= 6 &&
           channels >= 32 && channels % kWinogradChannelMultiple == 0;
  };
  return filter.groups == 1 && fits(window.rows, filter.inputs()) &&
         fits(window.columns, filter.outputs()) && winograd_tiles(window) >= 32;
}

WinogradConvolution::WinogradConvolution(const ConvolutionFilter& filter)
    : bias_(filter.outputs()) {
  if (filter.bias != nullptr) std::copy_n(filter.bias, bias_.size(), bias_.begin());
  const auto inputs = static_cast<std::size_t>(filter.inputs());
  std::vector<float> by_rows(bias_.size() * 3 * inputs);
  std::vector<float> matrix(bias_.size() * inputs);
  // Combines each three neighbouring runs of `length` values into one.
  const auto transform = [](const float(&factors)[3], const float* from, std::size_t length,
                            std::vector<float>& to) {
    const auto [a, b, c] = factors;
    for (float* run = to.data(); run != to.data() + to.size(); run += length, from += 3 * length) {
      for (std::size_t i = 0; i < length; ++i) {
        run[i] = a * from[i] + b * from[length + i] + c * from[2 * length + i];
      }
    }
  };
  for (int row = 0; row < 4; ++row) {
    transform(kFilterTransform[row], filter.values, 3 * inputs, by_rows);
    for (int column = 0; column < 4; ++column) {
      transform(kFilterTransform[column], by_rows.data(), inputs, matrix);
      weights_[row][column].pack({matrix.data(), inputs, bias_.size()});
    }
  }
}

bool WinogradConvolution::run(const ConvolutionImage& image) const {
  const PackedWeights& any = weights_[0][0];
  const std::int64_t tiles = winograd_tiles(image.window);
  const std::int64_t at_once = ceil_div(tiles, ceil_div<std::int64_t>(tiles, 66));
  TileBlock block(image, at_once, static_cast<std::int64_t>(any.inputs()), std::ssize(bias_));
  for (std::int64_t first = 0; first < tiles; first += at_once) {
    block.choose(first, std::min(at_once, tiles - first));
    for (const WinogradPass& pass : kWinogradPasses) {
      block.transform_input(pass);
      block.multiply_by(weights_[pass.row]);
      if (!block.add_to_output(pass, bias_.data())) return false;
    }
  }
  return true;
}

}  // namespace litelens
