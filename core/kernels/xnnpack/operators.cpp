#include "core/kernels/xnnpack/operators.h"

#include <xnnpack.h>

#include <cmath>
#include <new>

#include "core/base/limits.h"

namespace litelens::xnnpack {
namespace {

static_assert(kArrayPadding >= XNN_EXTRA_BYTES);

void check(xnn_status status) {
  if (status == xnn_status_out_of_memory) throw std::bad_alloc();
  require(status == xnn_status_success, "XNNPACK refuses its sizes or this CPU (status {})",
          static_cast<int>(status));
}

void initialize() {
  static const xnn_status status = xnn_initialize(nullptr);
  check(status);
}

}  // namespace

void OperatorDeleter::operator()(xnn_operator* op) const { xnn_delete_operator(op); }

Convolution::Convolution(const Window2d& window, const Channels& channels, const float* filter,
                         const float* bias)
    : window_(window) {
  initialize();
  const auto& [rows, columns] = window;
  // XNNPACK keeps a pointer for every tap of every output pixel.
  const auto pointers =
      byte_size(Type::UInt64, {rows.output, columns.output, rows.size, columns.size});
  require(pointers && *pointers <= limits::kActivationBytes && channels.groups <= UINT32_MAX,
          "its filter and image are too large together");
  xnn_operator_t op = nullptr;
  check(xnn_create_convolution2d_nhwc_f32(
      rows.pad_before, columns.pad_after, rows.pad_after, columns.pad_before, rows.size,
      columns.size, rows.stride, columns.stride, rows.dilation, columns.dilation, channels.groups,
      channels.inputs_per_group, channels.outputs_per_group,
      channels.groups * channels.inputs_per_group, channels.groups * channels.outputs_per_group,
      filter, bias, -INFINITY, INFINITY, channels.depthwise ? XNN_FLAG_DEPTHWISE_CONVOLUTION : 0,
      &op));
  op_.reset(op);
}

void Convolution::run(std::int64_t batch, const float* input, float* output) {
  check(xnn_setup_convolution2d_nhwc_f32(op_.get(), batch, window_.rows.input,
                                         window_.columns.input, input, output, nullptr));
  check(xnn_run_operator(op_.get(), nullptr));
}

FullyConnected::FullyConnected(std::int64_t inputs, std::int64_t outputs, const float* weights,
                               bool inputs_first, const float* bias) {
  initialize();
  xnn_operator_t op = nullptr;
  check(xnn_create_fully_connected_nc_f32(inputs, outputs, inputs, outputs, weights, bias,
                                          -INFINITY, INFINITY,
                                          inputs_first ? XNN_FLAG_TRANSPOSE_WEIGHTS : 0, &op));
  op_.reset(op);
}

void FullyConnected::run(std::int64_t rows, const float* input, float* output) {
  check(xnn_setup_fully_connected_nc_f32(op_.get(), rows, input, output, nullptr));
  check(xnn_run_operator(op_.get(), nullptr));
}

}  // namespace litelens::xnnpack
