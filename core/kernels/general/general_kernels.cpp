#include "core/kernels/registry.h"

namespace litelens {

void add_general_kernels(Registry& /*registry*/) {}

}  // namespace litelens
