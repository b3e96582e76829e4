#pragma once

#include <string>
#include <vector>

#include "ui/graph/scene.h"

// What is written on the graph. All of it is printable and of bounded length.
namespace litelens::ui {

struct NodeRow {
  std::string name;
  std::string value;
  int tensor = kNone;    // A click selects it.
  int subgraph = kNone;  // A click opens it.
};

struct NodeText {
  std::string title;
  std::vector<NodeRow> rows;
  std::string footer;  // A fused activation.
  std::string number;  // At the right of the title, in the rows' font.

  double height() const;
};

NodeText node_text(const Scene& scene, int node);

// Where its title starts in the scene, a scope's chevron included.
double title_left(const Scene& scene, int node, const NodeText& text);

std::string wire_label(const Tensor& carried);

// "main", or "subgraph 2" for one without a name.
std::string subgraph_title(const Model& model, int subgraph);

// The one that a double click opens: a loop's body, otherwise the first. kNone if it calls none.
int main_subgraph_of(const Operator& op);

// Keeps the end of a long name, which tells most.
std::string shortened_name(std::string_view name, std::size_t characters);

}  // namespace litelens::ui
