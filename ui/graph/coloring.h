#pragma once

#include <QString>
#include <vector>

#include "core/model/capabilities.h"
#include "ui/graph/legend.h"
#include "ui/graph/marks.h"
#include "ui/graph/scene.h"

namespace litelens {
struct OperatorCost;
}

namespace litelens::ui {

class Document;

enum class ColorBy {
  Category,
  Macs,
  WeightBytes,
  ActivationRange,
  Time,
  Placement,
  OwnError,
  AccumulatedError,
};

inline constexpr int kColorByCount = static_cast<int>(ColorBy::AccumulatedError) + 1;

QString color_by_title(ColorBy by);

// Empty if the model can be coloured so.
Unavailable why_no_coloring(const Model& model, ColorBy by);

struct Coloring {
  NodeColors colors;
  std::vector<double> values;  // By node, NaN for none; empty unless the colours are a ramp.
  Legend legend;
};

// A closed scope takes the sum of its operators' costs, and the worst of anything else. `costs` are
// by operator, and null while they are not known.
Coloring color_nodes(const Scene& scene, const Document& document, ColorBy by,
                     const std::vector<OperatorCost>* costs, const GraphStyle& style);

// "1.25 M", "3.2 ms"
QString coloring_value_text(ColorBy by, double value);

}  // namespace litelens::ui
