#include "core/kernels/families.h"

namespace litelens::general {

KernelEntry moving(Run run) { return {stateless(std::move(run)), Domain::Any}; }

KernelEntry counting(Run run, std::size_t position) {
  return {stateless(std::move(run)), Domain::Plain,
          input_types({Type::Float32, Type::Float64, Type::Int8, Type::UInt8, Type::Int16,
                       Type::Int32, Type::UInt32, Type::Int64, Type::Bool},
                      position)};
}

KernelEntry floating(KernelFactory make, std::vector<std::size_t> positions) {
  return {std::move(make), Domain::Plain,
          [positions = std::move(positions)](const Subgraph& graph, const Operator& op) {
            for (const std::size_t position : positions) {
              std::string reason = input_types({Type::Float32}, position)(graph, op);
              if (!reason.empty()) return reason;
            }
            return std::string();
          }};
}

}  // namespace litelens::general

namespace litelens {

void add_general_kernels(Registry& registry) {
  using namespace general;
  for (const auto add : {add_shape_kernels,       add_slice_kernels,
                         add_join_kernels,        add_rearrange_kernels,
                         add_pad_kernels,         add_fill_kernels,
                         add_select_kernels,      add_random_kernels,
                         add_gather_kernels,      add_scatter_kernels,
                         add_table_kernels,       add_text_kernels,
                         add_reduce_kernels,      add_order_kernels,
                         add_normalize_kernels,   add_resize_kernels,
                         add_conv3d_kernels,      add_mediapipe_kernels,
                         add_rnn_kernels,         add_lstm_kernels,
                         add_spectrum_kernels,    add_mfcc_kernel,
                         add_suppression_kernels, add_detection_kernel,
                         add_flex_alias_kernels,  add_flex_elementwise_kernels,
                         add_flex_layer_kernels,  add_tensor_list_kernels}) {
    add(registry);
  }
}

}  // namespace litelens
