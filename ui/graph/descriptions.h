#pragma once

#include <string>

#include "core/profile/profile.h"
#include "ui/graph/scene.h"

// Printable text for tooltips and lists.
namespace litelens::ui {

// "Conv2D #12"
std::string operator_heading(const Subgraph& graph, int op);

// "float32 1×112×112×16"
std::string type_and_shape(const Tensor& tensor);

// A few lines each.
std::string node_description(const Scene& scene, int node);
std::string tensor_description(const Scene& scene, int tensor, const Profile* profile);

}  // namespace litelens::ui
