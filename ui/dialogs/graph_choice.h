#pragma once

#include "ui/document/document.h"

class QComboBox;

namespace litelens::ui {

// The graph that an app would call: the current one if a signature names it, or else the first. The
// body of a loop is seldom what someone means, even while looking at it.
int entry_subgraph(const Document& document);

// Every subgraph, with that one chosen. Hidden if there is no other.
QComboBox* make_graph_choice(const Document& document, QWidget* parent);

}  // namespace litelens::ui
