#pragma once

#include "core/kernels/kernel.h"
#include "core/runtime/loading/obstacles.h"

// The parts of find_obstacles(). Internal to this folder.
namespace litelens {

// An obstacle that is yet to get its place.
struct Complaint {
  Obstacle::Cause cause;
  std::string detail;
};

// Whether the node is meant for another runtime, so that the rules of TensorFlow Lite 2.19 say
// nothing about it.
std::optional<Complaint> complaint_about_runtime(const Subgraph& graph, const Operator& op);

// Each holds a node to one of its operator's facts.
std::optional<Complaint> complaint_about_types(const Subgraph& graph, const Operator& op);
std::optional<Complaint> complaint_about_scales(const Subgraph& graph, const Operator& op);
std::optional<Complaint> complaint_about_axes(const Node& node);

// Whether its subgraphs take its own operands, and which those are.
bool hands_on_operands(const Operator& op);
std::span<const int> call_arguments(const Operator& op);

std::optional<Complaint> complaint_about_call(const Model& model, const Subgraph& graph,
                                              const Operator& op);

std::vector<Obstacle> find_unset_state(const Model& model);

}  // namespace litelens
