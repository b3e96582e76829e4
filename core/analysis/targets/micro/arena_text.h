#pragma once

#include <string>

#include "core/analysis/targets/micro/arena.h"
#include "core/model/model.h"

namespace litelens::micro {

// "Declare an arena of 22,896 bytes: 16,000 for activations and scratch, ..."
std::string arena_size_text(const Arena& arena);

// "The peak is at node 3, CONV_2D, with 16,000 bytes in use."
std::string arena_peak_text(const Model& model, const Arena& arena);

// "node 3, CONV_2D", or "the start of subgraph 1".
std::string step_text(const Model& model, const Place& step);

// "tensor 7, conv/Relu", or "scratch of node 3, MEAN".
std::string buffer_text(const Model& model, const ArenaBuffer& buffer);

}  // namespace litelens::micro
