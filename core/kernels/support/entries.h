#pragma once

#include "core/kernels/registry.h"

// The usual kinds of entry in the registry.
namespace litelens::kernels {

using Run = std::function<void(Node&)>;

// For a kernel that moves or orders values without computing with them.
KernelEntry moving(Run run);

// For a kernel that computes in the types that a Folder has.
KernelEntry counting(Run run, std::size_t position = 0);

// For a kernel whose inputs at these positions, where present, are float32.
KernelEntry floating(KernelFactory make, std::vector<std::size_t> positions = {0});

}  // namespace litelens::kernels
