#include "core/kernels/registry.h"

namespace litelens {

void add_quantized_kernels(Registry& /*registry*/) {}

}  // namespace litelens
