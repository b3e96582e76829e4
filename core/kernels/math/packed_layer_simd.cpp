#include "core/kernels/math/packed_layer.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/math/packed_layer_simd.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#ifndef LITELENS_PACKED_LAYER_SHARED
#define LITELENS_PACKED_LAYER_SHARED
namespace litelens::simd {

constexpr std::size_t kLineWidth = 16;
constexpr std::size_t kPanelLines = 4;
constexpr std::size_t kPanelOutputs = kPanelLines * kLineWidth;

constexpr std::size_t lines_for(std::size_t outputs) {
  return (outputs + kLineWidth - 1) / kLineWidth;
}

// Some rows of the input against one panel.
struct PanelProduct {
  const float* input;
  std::size_t rows;
  std::size_t inputs;
  const float* panel;
  std::size_t columns;
  float min;
  float max;
  float* output;
  std::size_t output_stride;
};

}  // namespace litelens::simd
#endif

HWY_BEFORE_NAMESPACE();
namespace litelens::simd::HWY_NAMESPACE {

#if HWY_TARGET == HWY_AVX3
namespace hn = hwy::HWY_NAMESPACE;

// Sums start at the bias and add the inputs in order, so they round as XNNPACK's do.
template <std::size_t kRows, std::size_t kLines>
bool multiply_panel_of(const PanelProduct& job) {
  const hn::FixedTag<float, kLineWidth> d;
  using Line = hn::Vec<decltype(d)>;
  const auto last_lanes = hn::FirstN(d, job.columns - (kLines - 1) * kLineWidth);
  Line spoiled = hn::Zero(d);
  for (std::size_t first = 0; first < job.rows; first += kRows) {
    const float* from[kRows];
    Line sums[kRows][kLines];
#pragma GCC unroll 8
    for (std::size_t r = 0; r < kRows; ++r) {
      from[r] = job.input + std::min(first + r, job.rows - 1) * job.inputs;
#pragma GCC unroll 4
      for (std::size_t l = 0; l < kLines; ++l) sums[r][l] = hn::Load(d, job.panel + l * kLineWidth);
    }
    const float* row = job.panel;
    for (std::size_t i = 0; i < job.inputs; ++i) {
      row += kLines * kLineWidth;
      Line weights[kLines];
#pragma GCC unroll 4
      for (std::size_t l = 0; l < kLines; ++l) {
        weights[l] = hn::Load(d, row + l * kLineWidth);
        __builtin_prefetch(row + (l + 8 * kLines) * kLineWidth);
      }
#pragma GCC unroll 8
      for (std::size_t r = 0; r < kRows; ++r) {
        const Line x = hn::Set(d, from[r][i]);
#pragma GCC unroll 4
        for (std::size_t l = 0; l < kLines; ++l) sums[r][l] = hn::MulAdd(x, weights[l], sums[r][l]);
      }
    }
    const Line min = hn::Set(d, job.min);
    const Line max = hn::Set(d, job.max);
#pragma GCC unroll 8
    for (std::size_t r = 0; r < kRows; ++r) {
      float* to = job.output + std::min(first + r, job.rows - 1) * job.output_stride;
#pragma GCC unroll 4
      for (std::size_t l = 0; l < kLines; ++l) {
        // x - x is 0 for a finite x and NaN otherwise, and OR keeps a NaN.
        spoiled = hn::Or(spoiled, hn::Sub(sums[r][l], sums[r][l]));
        const Line clamped = hn::Min(hn::Max(sums[r][l], min), max);
        if (l + 1 < kLines) {
          hn::StoreU(clamped, d, to + l * kLineWidth);
        } else {
          hn::BlendedStore(clamped, last_lanes, d, to + l * kLineWidth);
        }
      }
    }
  }
  return hn::AllTrue(d, hn::Eq(spoiled, hn::Zero(d)));
}

bool multiply_panel(const PanelProduct& job) {
  switch (lines_for(job.columns)) {
    case 1:
      return multiply_panel_of<8, 1>(job);
    case 2:
      return multiply_panel_of<8, 2>(job);
    case 3:
      return multiply_panel_of<8, 3>(job);
    default:
      return multiply_panel_of<6, 4>(job);
  }
}

bool has_wide_registers() { return true; }
#else
bool multiply_panel(const PanelProduct& /*job*/) { return false; }

bool has_wide_registers() { return false; }
#endif

}  // namespace litelens::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace litelens::simd {

HWY_EXPORT(multiply_panel);
HWY_EXPORT(has_wide_registers);

bool PackedLayer::suits_this_cpu() { return HWY_DYNAMIC_DISPATCH(has_wide_registers)(); }

PackedLayer::PackedLayer(std::size_t inputs, std::size_t outputs, const float* weights,
                         bool inputs_first, const float* bias)
    : inputs_(inputs), outputs_(outputs), panels_(lines_for(outputs) * (inputs + 1)) {
  const std::size_t input_step = inputs_first ? outputs : 1;
  const std::size_t output_step = inputs_first ? 1 : inputs;
  Line* row = panels_.data();
  for (std::size_t first = 0; first < outputs; first += kPanelOutputs) {
    const std::size_t columns = std::min(kPanelOutputs, outputs - first);
    const auto add_row = [&](const float* from, std::size_t step) {
      for (std::size_t c = 0; from != nullptr && c < columns; ++c) {
        row[c / kLineWidth].values[c % kLineWidth] = from[(first + c) * step];
      }
      row += lines_for(columns);
    };
    add_row(bias, 1);
    for (std::size_t i = 0; i < inputs; ++i) add_row(weights + i * input_step, output_step);
  }
}

bool PackedLayer::run(std::size_t rows, const float* input, float min, float max,
                      float* output) const {
  // A block of the input stays in the second-level cache while every panel passes over it.
  constexpr std::size_t kBlockValues = 96 * 1024;
  constexpr std::size_t kTileMultiple = 24;
  const bool few_weights = panels_.size() * kLineWidth <= kBlockValues;
  const std::size_t block =
      kTileMultiple *
      (few_weights ? 1 : std::max<std::size_t>(3, kBlockValues / inputs_ / kTileMultiple));
  for (std::size_t top = 0; top < rows; top += block) {
    for (std::size_t first = 0; first < outputs_; first += kPanelOutputs) {
      const PanelProduct job{.input = input + top * inputs_,
                             .rows = std::min(block, rows - top),
                             .inputs = inputs_,
                             .panel = panels_[first / kLineWidth * (inputs_ + 1)].values,
                             .columns = std::min(kPanelOutputs, outputs_ - first),
                             .min = min,
                             .max = max,
                             .output = output + top * outputs_ + first,
                             .output_stride = outputs_};
      if (!HWY_DYNAMIC_DISPATCH(multiply_panel)(job)) return false;
    }
  }
  return true;
}

}  // namespace litelens::simd
#endif
