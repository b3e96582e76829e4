#pragma once

#include "core/kernels/registry.h"

// Each file of kernels registers its own, by one of these functions.
namespace litelens::kernels {

void add_every_family(Registry& registry);

// movement/
void add_shape_kernels(Registry& registry);
void add_slice_kernels(Registry& registry);
void add_join_kernels(Registry& registry);
void add_rearrange_kernels(Registry& registry);
void add_pad_kernels(Registry& registry);
void add_fill_kernels(Registry& registry);
void add_select_kernels(Registry& registry);

// random/
void add_random_kernels(Registry& registry);

// lookup/
void add_gather_kernels(Registry& registry);
void add_scatter_kernels(Registry& registry);
void add_table_kernels(Registry& registry);
void add_text_kernels(Registry& registry);

// reduction/
void add_reduce_kernels(Registry& registry);
void add_order_kernels(Registry& registry);
void add_normalize_kernels(Registry& registry);

// spatial/
void add_resize_kernels(Registry& registry);
void add_conv3d_kernels(Registry& registry);
void add_mediapipe_kernels(Registry& registry);

// recurrent/
void add_rnn_kernels(Registry& registry);
void add_lstm_kernels(Registry& registry);

// signal/
void add_spectrum_kernels(Registry& registry);
void add_mfcc_kernel(Registry& registry);

// detection/
void add_suppression_kernels(Registry& registry);
void add_detection_kernel(Registry& registry);

// flex/
void add_flex_alias_kernels(Registry& registry);
void add_flex_elementwise_kernels(Registry& registry);
void add_flex_layer_kernels(Registry& registry);
void add_tensor_list_kernels(Registry& registry);

}  // namespace litelens::kernels
