#pragma once

#include <optional>

#include "core/analysis/inspect/costs.h"
#include "core/analysis/navigation/trace.h"
#include "ui/document/document.h"
#include "ui/graph/coloring.h"
#include "ui/graph/graph_view.h"

namespace litelens::ui {

// Lays what the document knows over the view: colours, badges, a trace and tooltips.
class Annotator : public QObject {
  Q_OBJECT
 public:
  Annotator(Document& document, GraphView& view);

  ColorBy color_by() const { return color_by_; }
  void set_color_by(ColorBy by);
  void set_badges_shown(bool shown);

  // Of the selection. Everything else fades until the trace is cleared.
  void trace(TraceDirection direction);
  void clear_trace();

  // Such as "Ancestors of Conv2D #12: 11 operators"; empty without a trace.
  const QString& trace_summary() const { return trace_summary_; }

 signals:
  void changed();

 private:
  void recolor();
  void place_badges();
  void fade();
  void on_errors_changed();
  QString describe(const Hit& hit) const;

  Document& document_;
  GraphView& view_;
  ColorBy color_by_ = ColorBy::Category;
  bool badges_shown_ = true;
  bool had_errors_ = false;
  std::vector<double> values_;  // By node.
  std::vector<std::vector<OperatorCost>> costs_;
  Job costs_job_;
  std::optional<Trace> trace_;
  int trace_subgraph_ = 0;
  QString trace_summary_;
};

}  // namespace litelens::ui
