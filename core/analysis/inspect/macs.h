#pragma once

#include <cstdint>

#include "core/model/model.h"

namespace litelens {

// Of the operator itself, without any subgraph that it calls. Saturates.
std::uint64_t own_macs(const Subgraph& graph, const Operator& op);

}  // namespace litelens
