#include "core/kernels/support/entries.h"

namespace litelens::kernels {

KernelEntry moving(Run run) { return {stateless(std::move(run)), Domain::Any}; }

KernelEntry counting(Run run, std::size_t position) {
  return {stateless(std::move(run)), Domain::Plain,
          input_types({Type::Float32, Type::Float64, Type::Int8, Type::UInt8, Type::Int16,
                       Type::Int32, Type::UInt32, Type::Int64, Type::Bool},
                      position)};
}

KernelEntry floating(KernelFactory make, std::vector<std::size_t> positions) {
  return {std::move(make), Domain::Plain, float_inputs(std::move(positions))};
}

}  // namespace litelens::kernels
