#pragma once

#include "core/kernels/registry.h"

namespace litelens::general {

using Run = std::function<void(Node&)>;

// For a kernel that moves or orders values without computing with them.
KernelEntry moving(Run run);

// For a kernel that computes in the types that a Folder has.
KernelEntry counting(Run run, std::size_t position = 0);

// For a kernel whose inputs at these positions, where present, are float32.
KernelEntry floating(KernelFactory make, std::vector<std::size_t> positions = {0});

void add_shape_kernels(Registry& registry);
void add_slice_kernels(Registry& registry);
void add_join_kernels(Registry& registry);
void add_rearrange_kernels(Registry& registry);
void add_pad_kernels(Registry& registry);
void add_fill_kernels(Registry& registry);
void add_select_kernels(Registry& registry);
void add_random_kernels(Registry& registry);

void add_gather_kernels(Registry& registry);
void add_scatter_kernels(Registry& registry);
void add_table_kernels(Registry& registry);
void add_text_kernels(Registry& registry);

void add_reduce_kernels(Registry& registry);
void add_order_kernels(Registry& registry);
void add_normalize_kernels(Registry& registry);

void add_resize_kernels(Registry& registry);
void add_conv3d_kernels(Registry& registry);
void add_mediapipe_kernels(Registry& registry);

void add_rnn_kernels(Registry& registry);
void add_lstm_kernels(Registry& registry);
void add_spectrum_kernels(Registry& registry);
void add_mfcc_kernel(Registry& registry);
void add_suppression_kernels(Registry& registry);
void add_detection_kernel(Registry& registry);

void add_flex_alias_kernels(Registry& registry);
void add_flex_elementwise_kernels(Registry& registry);
void add_flex_layer_kernels(Registry& registry);
void add_tensor_list_kernels(Registry& registry);

}  // namespace litelens::general
