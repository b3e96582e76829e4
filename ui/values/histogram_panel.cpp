#include "ui/values/histogram_panel.h"

#include <fmt/format.h>

#include <QAction>
#include <QClipboard>
#include <QGuiApplication>
#include <QLayout>

#include "ui/plots/brief_text.h"
#include "ui/tables/profile_rows.h"
#include "ui/theme/text.h"
#include "ui/values/controls.h"
#include "ui/values/figure_frame.h"
#include "ui/values/tensor_chooser.h"

namespace litelens::ui {
namespace {

constexpr std::size_t kMostPinned = 7;  // With the selected one, a colour each.
constexpr std::size_t kMostCachedStatistics = 256;

QString value_axis_title(const Tensor& tensor, Reading reading) {
  if (tensor.type == Type::String) return QObject::tr("length in bytes");
  if (is_complex(tensor.type)) return QObject::tr("magnitude");
  if (!tensor.is_quantized()) return {};
  const bool unusable = tensor.quantization->kind == Quantization::Kind::Unusable;
  return reading == Reading::Stored || unusable ? QObject::tr("stored value")
                                                : QObject::tr("real value");
}

}  // namespace

HistogramPanel::HistogramPanel(Document& document, QWidget* parent)
    : InspectorPanel(document, std::chrono::milliseconds(100), parent),
      chooser_(new TensorChooser),
      plot_(new HistogramPlot),
      frame_(new FigureFrame(plot_)),
      reading_buttons_(action_buttons(reading_actions(document))),
      pin_action_(new QAction(tr("&Pin for Overlay"), this)),
      unpin_all_action_(new QAction(tr("&Unpin All"), this)),
      markers_action_(new QAction(tr("&Markers"), this)),
      copy_action_(new QAction(tr("&Copy Statistics"), this)) {
  setAccessibleName(tr("Histogram and statistics"));
  setFocusProxy(plot_);
  with_button_text(pin_action_, tr("Pin"), tr("Keep this histogram, to overlay others on it"))
      ->setCheckable(true);
  with_button_text(unpin_all_action_, tr("Clear"), tr("Remove the pinned histograms"));
  remember_checked(markers_action_, "histogram/markers", true);
  plot_->addActions({markers_action_, pin_action_, unpin_all_action_, copy_action_});
  plot_->set_empty_text(tr("There is no finite value to plot, or the range is too wide to draw."));
  strip().addWidget(chooser_);
  strip().addWidget(reading_buttons_);
  strip().addWidget(plot_buttons(*plot_, "histogram/log_scale", {pin_action_, unpin_all_action_}));
  unpin_button_ = qobject_cast<QWidget*>(unpin_all_action_->associatedObjects().constLast());
  set_content(frame_);

  connect(chooser_, &TensorChooser::chosen, this, &HistogramPanel::request_refresh);
  connect(markers_action_, &QAction::toggled, this, &HistogramPanel::request_refresh);
  connect(stored_reading_action(document), &QAction::toggled, this,
          &HistogramPanel::request_refresh);
  connect(pin_action_, &QAction::triggered, this, &HistogramPanel::set_pinned);
  connect(unpin_all_action_, &QAction::triggered, this, [this] {
    pinned_.clear();
    request_refresh();
  });
  connect(copy_action_, &QAction::triggered, this,
          [this] { QGuiApplication::clipboard()->setText(frame_->text()); });
}

QList<QAction*> HistogramPanel::menu_actions() const { return plot_->actions(); }

void HistogramPanel::set_pinned(bool pinned) {
  std::erase(pinned_, chooser_->tensor());
  if (pinned && chooser_->tensor() != kNone) {
    if (pinned_.size() == kMostPinned) pinned_.erase(pinned_.begin());
    pinned_.push_back(chooser_->tensor());
    document().announce(tr("Pinned. Select another tensor to overlay it."));
  }
  request_refresh();
}

void HistogramPanel::choose_tensor() {
  const Profile* profile = document().profile();
  Selection selection = document().selection();
  if (selection.empty()) selection.tensor = first_activation();
  chooser_->follow(document().graph(), selection,
                   [profile](const Tensor& tensor, int index, bool is_output) {
                     if (is_output) return profile_row(profile, index) != nullptr ? 1e30 : 0;
                     return tensor.is_constant() ? static_cast<double>(tensor.bytes()) : -1;
                   });
}

void HistogramPanel::refresh(Changes changes) {
  if (changes.subgraph) pinned_.clear();
  const bool has_profile = document().profile() != nullptr;
  if (std::exchange(had_profile_, has_profile) != has_profile || changes.selection) choose_tensor();
  const int tensor = chooser_->tensor();
  show_strip(tensor != kNone);
  pin_action_->setChecked(std::ranges::find(pinned_, tensor) != pinned_.end());
  unpin_all_action_->setEnabled(!pinned_.empty());
  unpin_button_->setVisible(!pinned_.empty());
  if (tensor != kNone) {
    const Tensor& shown = document().graph().tensors[tensor];
    const bool two_readings = shown.is_constant() && shown.is_quantized();
    if (reading_buttons_->isHidden() == two_readings) reading_buttons_->setVisible(two_readings);
  }
  show_tensors(tensor);
}

void HistogramPanel::show_tensors(int tensor) {
  std::vector<int> tensors = pinned_;
  if (!pin_action_->isChecked()) tensors.push_back(tensor);
  const bool complete = tensor == kNone || std::ranges::all_of(tensors, [this](int each) {
                          return has_statistics(each);
                        });
  auto selected = complete && tensor != kNone ? distribution_of(tensor) : std::nullopt;
  pin_action_->setEnabled(selected.has_value() || is_busy());
  copy_action_->setEnabled(selected.has_value());
  if (!complete) return;
  drop_job();
  if (!selected) {
    plot_->set_series({});
    explain_absence(tensor);
    return;
  }

  const Subgraph& graph = document().graph();
  std::vector<HistogramSeries> series;
  for (const int each : tensors) {
    auto found = each == tensor ? selected : distribution_of(each);
    if (!found) continue;
    found->series.name = tensor_title(graph, each);
    series.push_back(std::move(found->series));
  }
  const Key key = key_of(tensor);
  if (std::exchange(plotted_, key) != key) {
    plot_->reset_zoom_action()->trigger();
    plot_->set_picture_path(document().suggested_path(fmt::format("_histogram_{}.png", tensor)));
  }
  if (!markers_action_->isChecked()) selected->markers.clear();
  plot_->set_axis_titles(value_axis_title(graph.tensors[tensor], std::get<Reading>(key)),
                         series.size() > 1 ? tr("density") : QString());
  plot_->set_series(std::move(series), std::move(selected->markers));
  frame_->set_figures(std::move(selected->figures));
  show_content();
}

HistogramPanel::Key HistogramPanel::key_of(int tensor) const {
  const auto has_integers = [this](int index) {
    const Tensor& each = document().graph().tensors[index];
    return each.is_constant() && each.is_quantized();
  };
  // Stored values are offered for the selected tensor; the overlaid ones follow it.
  const bool stored = stored_reading_action(document())->isChecked() && has_integers(tensor) &&
                      has_integers(chooser_->tensor());
  return {document().subgraph(), tensor, stored ? Reading::Stored : Reading::Real};
}

// Starts reading a constant that has not been read yet.
bool HistogramPanel::has_statistics(int tensor) {
  const Key key = key_of(tensor);
  if (!document().graph().tensors[tensor].is_constant() || statistics_.contains(key)) return true;
  const auto values = open_constant(tensor);
  if (!values) {
    std::erase(pinned_, tensor);
    return false;
  }
  const StatisticsRequest request{.reading = std::get<Reading>(key),
                                  .bins = values->size() >= 8192  ? 256
                                          : values->size() >= 256 ? 64
                                                                  : 32,
                                  .model = &document().model()};
  ensure_job(
      QString("%1 %2 %3").arg(document().subgraph()).arg(tensor).arg(int(request.reading)),
      tr("Reading %1 values").arg(count_text(values->size())), values->size() > kSlowValues,
      [model = document().model_ptr(), values = *values, request](const JobContext& context) {
        auto result = std::make_shared<ValueStatistics>(value_statistics(values, request, context));
        model->require_unchanged();
        return result;
      },
      [this, key](std::shared_ptr<const ValueStatistics> result) {
        if (statistics_.size() >= kMostCachedStatistics) statistics_.clear();
        statistics_[key] = std::move(result);
      });
  return false;
}

std::optional<Distribution> HistogramPanel::distribution_of(int tensor) const {
  const Tensor& described = document().graph().tensors[tensor];
  if (described.is_constant()) {
    const Key key = key_of(tensor);
    return constant_distribution(described, *statistics_.at(key), std::get<Reading>(key));
  }
  const TensorProfile* row = profile_row(document().profile(), tensor);
  if (row == nullptr) return std::nullopt;
  return activation_distribution(described, *row, document().profiling().dataset.get());
}

void HistogramPanel::explain_absence(int tensor) {
  if (tensor == kNone) {
    if (is_profiling()) return ask_for_profile(tr("Nothing selected"), {});
    show_message(tr("Nothing selected"),
                 tr("Select a layer or a tensor to see how its values are distributed."));
  } else if (document().profile() == nullptr) {
    ask_for_profile(tr("Not profiled yet"),
                    tr("This tensor gets its values when the model runs. Profile a dataset to see "
                       "their histogram."));
  } else {
    show_message(tr("Not in the profile"),
                 tr("A profile covers float and quantized activations. The Values panel shows any "
                    "other tensor for one sample."));
  }
}

}  // namespace litelens::ui
