#include "core/kernels/families.h"

namespace litelens::kernels {

void add_every_family(Registry& registry) {
  add_math_kernels(registry);
  add_neural_kernels(registry);
  add_control_kernels(registry);

  add_shape_kernels(registry);
  add_slice_kernels(registry);
  add_join_kernels(registry);
  add_rearrange_kernels(registry);
  add_pad_kernels(registry);
  add_fill_kernels(registry);
  add_select_kernels(registry);

  add_random_kernels(registry);

  add_gather_kernels(registry);
  add_scatter_kernels(registry);
  add_table_kernels(registry);
  add_text_kernels(registry);

  add_reduce_kernels(registry);
  add_order_kernels(registry);
  add_normalize_kernels(registry);

  add_resize_kernels(registry);
  add_conv3d_kernels(registry);
  add_mediapipe_kernels(registry);

  add_rnn_kernels(registry);
  add_lstm_kernels(registry);

  add_spectrum_kernels(registry);
  add_mfcc_kernel(registry);

  add_suppression_kernels(registry);
  add_detection_kernel(registry);

  add_flex_alias_kernels(registry);
  add_flex_elementwise_kernels(registry);
  add_flex_layer_kernels(registry);
  add_tensor_list_kernels(registry);

  add_quantized_kernels(registry);
}

}  // namespace litelens::kernels
