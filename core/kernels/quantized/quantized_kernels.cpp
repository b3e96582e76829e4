#include "core/kernels/quantized/families.h"

namespace litelens {
namespace quantized {

KernelEntry for_integers(KernelFactory make, std::size_t position) {
  return {std::move(make), Domain::Quantized,
          input_types({Type::Int8, Type::UInt8, Type::Int16}, position)};
}

KernelEntry for_layer(KernelFactory make, std::size_t position) {
  return {std::move(make), Domain::Quantized,
          input_types({Type::Int8, Type::UInt8, Type::Int16, Type::Float32}, position)};
}

}  // namespace quantized

void add_quantized_kernels(Registry& registry) {
  using namespace quantized;
  for (const auto add :
       {add_convolution, add_depthwise, add_transposed_convolution, add_fully_connected,
        add_batch_matmul, add_unary, add_binary, add_conversions, add_softmax, add_pooling,
        add_reductions, add_resize, add_recurrent}) {
    add(registry);
  }
  // The runtime's integer versions of these are exact to a step, so floats serve as well.
  for (const Op code : {Op::DIV, Op::L2_NORMALIZATION, Op::LOG_SOFTMAX}) {
    registry.add(code, for_integers(make_in_float));
  }
}

}  // namespace litelens
