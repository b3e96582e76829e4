#include "ui/compare/compare_panel.h"

#include <QAction>
#include <QLabel>
#include <QProgressBar>
#include <QPushButton>
#include <QScopedValueRollback>
#include <QStackedLayout>
#include <QToolButton>

#include "core/base/atomic_file.h"
#include "core/base/text.h"
#include "core/compare/comparison_csv.h"
#include "ui/compare/compare_charts.h"
#include "ui/compare/compare_dialog.h"
#include "ui/compare/compare_tables.h"
#include "ui/compare/dock_room.h"
#include "ui/compare/side_by_side.h"
#include "ui/theme/elided_label.h"
#include "ui/theme/empty_state.h"
#include "ui/theme/icons.h"
#include "ui/theme/prompts.h"
#include "ui/theme/text.h"
#include "ui/theme/theme.h"

namespace litelens::ui {
namespace {

QLabel* compare_line(QWidget* parent, const char* name, const char* role) {
  QLabel* label = plain_label({}, parent, role);
  label->setObjectName(name);
  label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  return label;
}

// The first two, with more in the tooltip.
void show_compare_lines(QLabel* label, const QStringList& lines) {
  label->setText(lines.mid(0, 2).join("  ").replace('\n', ' ').left(400));
  label->setToolTip(plain_tooltip(lines.mid(0, 20).join('\n')));
  label->setVisible(!lines.isEmpty());
}

}  // namespace

ComparePanel::ComparePanel(Document& document, QWidget* parent)
    : QWidget(parent),
      document_(document),
      runner_(document.comparer()),
      export_job_(document.jobs()),
      cancel_(new QAction(icon("stop"), tr("Ca&ncel Comparison"), this)),
      export_(new QAction(icon("export"), tr("&Export Comparison CSV…"), this)),
      clear_(new QAction(icon("close"), tr("C&lear Comparison"), this)),
      pages_(new QStackedLayout(this)) {
  auto* empty = new EmptyState({}, {}, this);
  empty->set_text(
      tr("Find the layer that quantization broke"),
      tr("Compare this model with its float or quantized twin, or with another version."),
      tr("Compare With…"));
  pages_->addWidget(empty);
  pages_->addWidget(make_results());

  connect(empty, &EmptyState::clicked, this, &ComparePanel::choose_and_compare);
  connect(cancel_, &QAction::triggered, &runner_, &CompareRunner::cancel);
  connect(export_, &QAction::triggered, this, &ComparePanel::export_csv);
  connect(clear_, &QAction::triggered, &runner_, &CompareRunner::clear);
  connect(&runner_, &CompareRunner::plan_changed, this, &ComparePanel::show_plan);
  connect(&runner_, &CompareRunner::measured, this, &ComparePanel::show_measurement);
  connect(&runner_, &CompareRunner::finished, this, &ComparePanel::update_summary);
  connect(tables_, &CompareTables::row_chosen, this, &ComparePanel::choose);
  connect(tables_, &QTabWidget::currentChanged, this, &ComparePanel::show_tab);
  connect(tables_, &QTabWidget::tabBarClicked, this, [this](int tab) {
    if (tables_->widget(tab) == graphs_) emit room_wanted(true);
  });
  connect(graphs_, &SideBySide::escaped, this, [this] { emit room_wanted(false); });
  connect(clear_, &QAction::triggered, this, [this] { emit room_wanted(false); });
  connect(charts_, &CompareCharts::row_chosen, this, [this](int row) {
    const ActivationError& chosen = runner_.measurement()->rows[row];
    choose({chosen.reference, chosen.candidate}, false);
  });
  connect(&document, &Document::selection_changed, this, &ComparePanel::follow_selection);
  show_plan();
  if (runner_.measurement()) show_measurement();
}

QList<QAction*> ComparePanel::menu_actions() const {
  return QList<QAction*>{cancel_, export_, clear_} + graphs_->step_actions();
}

QWidget* ComparePanel::make_bar() {
  auto* bar = new QWidget(this);
  set_role(bar, "bar");
  title_ = name_label({}, bar, "heading");
  title_->setObjectName("title");
  summary_ = compare_line(bar, "summary", nullptr);
  warnings_ = compare_line(bar, "warnings", "warning");
  summary_->setWordWrap(true);
  warnings_->setWordWrap(true);
  progress_ = new QProgressBar(bar);
  progress_->setAccessibleName(tr("Samples compared"));
  progress_->setTextVisible(false);
  progress_->setFixedWidth(120);
  const auto small_button = [bar](const QString& text) {
    auto* button = new QPushButton(text, bar);
    set_role(button, "small");
    return button;
  };
  QPushButton* cancel = small_button(tr("Cancel"));
  cancel->setObjectName("cancel");
  cancel_button_ = cancel;
  keep_float_ = small_button(tr("&Keep in Float…"));
  keep_float_->setObjectName("keep_float");
  keep_float_->setToolTip(tr("Quantizes the float model again, without the selected layers"));
  split_ = small_button(tr("Spl&it Outputs…"));
  split_->setObjectName("split_outputs");
  split_->setToolTip(tr("Gives each part of the float model's output a scale of its own"));
  connect(keep_float_, &QPushButton::clicked, this, &ComparePanel::keep_chosen_in_float);
  connect(split_, &QPushButton::clicked, this, [this] {
    const Comparison& comparison = *runner_.plan().comparison;
    emit document_.edit_requested(
        comparison.reference,
        {.subgraph = comparison.main().reference_subgraph, .split_outputs = true});
  });
  QPushButton* again = small_button(tr("Compare With…"));
  connect(cancel, &QPushButton::clicked, cancel_, &QAction::trigger);
  connect(again, &QPushButton::clicked, this, &ComparePanel::choose_and_compare);

  auto* row = new QHBoxLayout;
  row->setSpacing(6);
  row->addWidget(title_, 1);
  for (QWidget* widget :
       std::initializer_list<QWidget*>{progress_, cancel, split_, keep_float_, again})
    row->addWidget(widget);
  for (QAction* action : {export_, clear_}) {
    auto* button = new QToolButton(bar);
    button->setDefaultAction(action);
    button->setAccessibleName(action->toolTip());
    row->addWidget(button);
  }
  auto* layout = new QVBoxLayout(bar);
  layout->setContentsMargins(10, 3, 8, 5);
  layout->setSpacing(1);
  layout->addLayout(row);
  layout->addWidget(summary_);
  layout->addWidget(warnings_);
  return bar;
}

QWidget* ComparePanel::make_results() {
  auto* page = new QWidget(this);
  auto* splitter = new QSplitter(page);
  graphs_ = new SideBySide(document_, splitter);
  tables_ = new CompareTables(graphs_, splitter);
  charts_ = new CompareCharts(document_, splitter);
  splitter->setChildrenCollapsible(false);
  splitter->setSizes({10'000, 11'000});
  auto* layout = new QVBoxLayout(page);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addWidget(make_bar());
  layout->addWidget(splitter, 1);
  return page;
}

void ComparePanel::choose_and_compare() {
  auto* dialog = new CompareDialog(document_, this);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  connect(dialog, &QDialog::accepted, this, [this, dialog] {
    runner_.start(dialog->plan());
    if (runner_.plan().dataset) return make_room_for_charts(this);
    emit room_wanted(true);
    graphs_->setFocus();
  });
  dialog->open();
}

void ComparePanel::show_plan() {
  const ComparePlan& plan = runner_.plan();
  charts_->set_results({}, {});
  if (plan.comparison) tables_->set_comparison(plan.comparison, plan.dataset != nullptr);
  graphs_->set_comparison(plan.comparison);
  show_tab();
}

void ComparePanel::show_tab() {
  charts_->setVisible(runner_.plan().dataset && tables_->currentWidget() != graphs_);
  update_summary();
}

void ComparePanel::show_measurement() {
  tables_->set_measurement(runner_.plan().comparison, runner_.measurement());
  charts_->set_results(runner_.plan().comparison, runner_.measurement());
  update_summary();
}

void ComparePanel::update_summary() {
  const ComparePlan& plan = runner_.plan();
  const MeasurementPtr& measurement = runner_.measurement();
  const bool running = runner_.is_running();
  pages_->setCurrentIndex(plan.comparison ? 1 : 0);
  cancel_->setEnabled(running);
  export_->setEnabled(plan.comparison && !running && runner_.trouble().isEmpty());
  clear_->setEnabled(plan.comparison != nullptr);
  progress_->setVisible(running);
  cancel_button_->setVisible(running);
  if (!plan.comparison) return;

  const Comparison& comparison = *plan.comparison;
  split_->setVisible(measurement && calls_for_split(*measurement));
  keep_float_->setVisible(measurement && can_keep_in_float(comparison));
  QString title =
      tr("%1 against %2")
          .arg(compared_name(*comparison.candidate), compared_name(*comparison.reference));
  if (plan.dataset) {
    const std::size_t done = measurement ? measurement->samples : 0;
    const std::size_t total = plan.dataset->size();
    title += qtext(fmt::format(", {}{}", done == total ? "" : with_commas(done) + " of ",
                               counted(total, "sample")));
    progress_->setValue(static_cast<int>(100 * done / std::max<std::size_t>(total, 1)));
  }
  title_->setText(title);

  QStringList summary;
  if (measurement) {
    summary.append(qtext(culprit_text(comparison, *measurement)));
    for (const std::string& output : output_texts(comparison, *measurement))
      summary.append(qtext(output));
  } else if (plan.dataset || tables_->currentWidget() != graphs_) {
    summary.append(plan.dataset ? tr("Running both models…")
                                : tr("Compare on a dataset to see each layer's error too."));
  }
  show_compare_lines(summary_, summary);
  QStringList warnings;
  if (!runner_.trouble().isEmpty()) warnings.append(runner_.trouble());
  for (const std::string& warning : comparison_warnings(comparison, measurement.get())) {
    warnings.append(qlines(warning).section('\n', 0, 3).simplified());
  }
  show_compare_lines(warnings_, warnings);
}

void ComparePanel::choose(const ComparisonTable::Places& places, bool activated) {
  const QScopedValueRollback guard(choosing_, true);
  const MeasurementPtr& measurement = runner_.measurement();
  for (int row = 0; measurement && places.candidate && row < std::ssize(measurement->rows); ++row) {
    const Place& candidate = measurement->rows[row].candidate;
    if (candidate.subgraph == places.candidate->subgraph &&
        candidate.tensor == places.candidate->tensor) {
      show_row(row);
    }
  }
  const std::optional<Place> place = runner_.own_place(places.reference, places.candidate);
  if (!place) return;
  const bool by_tensor = place->tensor != kNone && (activated || place->op == kNone);
  document_.select(place->subgraph,
                   by_tensor ? Selection{.tensor = place->tensor} : Selection{.op = place->op});
}

void ComparePanel::follow_selection() {
  const Selection& selection = document_.selection();
  const MeasurementPtr& measurement = runner_.measurement();
  if (choosing_ || !measurement || selection.empty()) return;
  for (int row = 0; row < std::ssize(measurement->rows); ++row) {
    const Place place =
        *runner_.own_place(measurement->rows[row].reference, measurement->rows[row].candidate);
    if (place.subgraph != document_.subgraph()) return;
    if (selection.op != kNone ? place.op == selection.op : place.tensor == selection.tensor) {
      return show_row(row);
    }
  }
}

void ComparePanel::show_row(int row) {
  charts_->set_row(row);
  tables_->highlight_activation(runner_.measurement()->rows[row].candidate.tensor);
}

void ComparePanel::keep_chosen_in_float() {
  const Comparison& comparison = *runner_.plan().comparison;
  std::vector<int> nodes;
  for (const ComparisonTable::Places& places : tables_->chosen_activations()) {
    if (!places.reference || !places.candidate) continue;
    std::ranges::copy(reference_nodes(comparison, *places.reference, *places.candidate),
                      std::back_inserter(nodes));
  }
  emit document_.quantize_requested(comparison.reference, nodes);
}

void ComparePanel::export_csv() {
  const auto path = ask_save_path(this, tr("Export Comparison"),
                                  document_.suggested_path("_comparison.csv"), tr("CSV (*.csv)"));
  if (!path || !runner_.plan().comparison) return;
  export_job_.start(
      tr("Exporting the comparison"),
      [path = *path, comparison = runner_.plan().comparison, measurement = runner_.measurement(),
       guard = document_.overwrite_guard()](const JobContext&) {
        guard(path);
        write_file(path, comparison_csv(*comparison, measurement.get()));
        return path;
      },
      [this](const std::filesystem::path& saved) {
        document_.announce(tr("Saved %1").arg(from_path(saved)));
      });
}

}  // namespace litelens::ui
