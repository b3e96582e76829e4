#pragma once

#include <QRgb>
#include <vector>

#include "core/analysis/health/finding.h"

namespace litelens::ui {

struct Badge {
  int node = 0;
  Severity severity = Severity::Warning;
};

struct NodeColors {
  std::vector<QRgb> fills;  // By node: the colour of its header.

  // By node: where several share a pixel, the hottest shows. Empty for colours by category.
  std::vector<std::uint8_t> heat;

  bool by_category() const { return heat.empty(); }
};

// What is laid over a scene and changes without a new layout.
struct Marks {
  NodeColors colors;
  std::vector<Badge> badges;

  // Outside a trace. Empty while there is none.
  std::vector<bool> faded_nodes;
  std::vector<bool> faded_links;

  bool is_faded(int node) const { return !faded_nodes.empty() && faded_nodes[node]; }
  bool is_link_faded(int link) const { return !faded_links.empty() && faded_links[link]; }
};

// A node, a tensor wherever it appears, or both.
struct Highlight {
  int node = kNone;
  int tensor = kNone;
  bool operator==(const Highlight&) const = default;
};

}  // namespace litelens::ui
