#include "ui/values/ranges_panel.h"

#include <QAction>
#include <QLayout>
#include <cmath>

#include "core/base/text.h"
#include "core/model/numbering.h"
#include "core/model/operator_table.h"
#include "ui/plots/brief_text.h"
#include "ui/plots/series_plot.h"
#include "ui/tables/profile_rows.h"
#include "ui/theme/text.h"
#include "ui/values/controls.h"

namespace litelens::ui {

RangesPanel::RangesPanel(Document& document, QWidget* parent)
    : InspectorPanel(document, std::chrono::milliseconds(200), parent),
      title_(new ElidedLabel(150, nullptr)),
      plot_(new SeriesPlot) {
  setAccessibleName(tr("Activation ranges"));
  setFocusProxy(plot_);
  title_->setObjectName("summary");
  plot_->setAccessibleName(tr("Range of each activation along the network"));
  plot_->set_axis_titles(tr("activations, in the order they are computed"), {});
  plot_->set_picture_path(document.suggested_path("_ranges.png"));
  plot_->set_describer([this](int position) { return describe(position); });
  plot_->set_empty_text(tr("The profile holds no ranges."));
  strip().addWidget(title_);
  strip().addWidget(plot_buttons(*plot_, "ranges/log_scale"));
  set_content(plot_);
  connect(plot_, &SeriesPlot::position_chosen, this,
          [this](int position) { this->document().select_tensor(tensors_[position]); });
}

QList<QAction*> RangesPanel::menu_actions() const { return plot_->actions(); }

void RangesPanel::refresh(Changes changes) {
  const Profile* profile = document().profile();
  show_strip(profile != nullptr);
  if (changes.subgraph) plot_->reset_zoom_action()->trigger();
  if (profile == nullptr) {
    plot_->set_series({});
    ask_for_profile(tr("Not profiled yet"),
                    tr("Profile a dataset to see every activation's range along the network."));
    return;
  }
  if (changes.profile) show_profile(*profile);
  show_selection();
  show_content();
}

void RangesPanel::show_profile(const Profile& profile) {
  const Subgraph& graph = document().graph();
  std::vector<const TensorProfile*> rows;
  rows.reserve(profile.tensors.size());
  for (const TensorProfile& row : profile.tensors) rows.push_back(&row);
  std::ranges::stable_sort(rows, {},
                           [&](auto* row) { return graph.tensors[row->tensor].producer; });

  Series whole{.name = tr("min to max"), .style = Series::Style::Range, .color = 0, .faint = true};
  Series most{.name = tr("p1 to p99"), .style = Series::Style::Range, .color = 0};
  tensors_.clear();
  std::vector<int> nodes;
  const TensorProfile* widest = nullptr;
  for (const TensorProfile* row : rows) {
    tensors_.push_back(row->tensor);
    nodes.push_back(graph.tensors[row->tensor].producer);
    if (row->max - row->min > (widest != nullptr ? widest->max - widest->min : 0)) widest = row;
    whole.lows.push_back(row->min);
    whole.values.push_back(row->max);
    most.lows.push_back(row_percentile(*row, 1));
    most.values.push_back(row_percentile(*row, 99));
  }
  plot_->set_series({std::move(whole), std::move(most)});
  plot_->set_nodes(std::move(nodes));
  QString title = qtext(counted(rows.size(), "activation"));
  if (profile.samples > 0) title += tr(" over %1").arg(qtext(counted(profile.samples, "sample")));
  if (widest != nullptr) {
    const int producer = graph.tensors[widest->tensor].producer;
    title = tr("%1 of %2 has the widest range, %3 to %4, among %5.")
                .arg(qtext(tensor_number(widest->tensor)),
                     producer == kNone ? tr("the inputs") : qtext(node_number(producer)),
                     brief_number(widest->min), brief_number(widest->max), title);
  }
  title_->setText(title);
}

void RangesPanel::show_selection() {
  const Selection& selection = document().selection();
  int tensor = selection.tensor;
  if (selection.op != kNone) {
    const std::vector<int>& outputs = document().graph().operators[selection.op].outputs;
    if (!outputs.empty()) tensor = outputs.front();
  }
  const auto found = std::ranges::find(tensors_, tensor);
  plot_->set_current(found == tensors_.end() ? -1 : static_cast<int>(found - tensors_.begin()));
}

QString RangesPanel::describe(int position) const {
  const Subgraph& graph = document().graph();
  const int producer = graph.tensors[tensors_[position]].producer;
  const QString origin = producer == kNone
                             ? tr("Input")
                             : tr("%1 (%2)").arg(qtext(display_name(graph.operators[producer])),
                                                 qtext(node_number(producer)));
  return tensor_title(graph, tensors_[position]) + '\n' + origin;
}

}  // namespace litelens::ui
