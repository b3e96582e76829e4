#pragma once

#include <optional>

#include "core/dataset/request.h"

// State that a streaming model hands out as an output, and expects back as an input.
namespace litelens {

// The outputs that can only be one input's state, by their type and shape. They pair up in order
// where several are alike. One input is always left for the samples.
std::vector<StateLink> likely_state_links(const Subgraph& graph);

// Each is "OUTPUT=INPUT", by tensor name or index; or "auto" for the likely ones.
std::vector<StateLink> parse_state_links(const Subgraph& graph,
                                         const std::vector<std::string>& words);

// The inputs that are left for a dataset.
std::vector<InputSpec> inputs_without_state(std::vector<InputSpec> inputs,
                                            const std::vector<StateLink>& links);

// "Identity_1=input_3", printable.
std::string state_link_text(const Subgraph& graph, const StateLink& link);

// Why keeping state between samples would change nothing; nothing if the graph does keep some.
std::optional<std::string> missing_state_warning(const Model& model, int subgraph,
                                                 const std::vector<StateLink>& links);

}  // namespace litelens
