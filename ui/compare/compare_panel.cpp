#include "ui/compare/compare_panel.h"

#include <QAction>
#include <QLabel>
#include <QProgressBar>
#include <QPushButton>
#include <QScopedValueRollback>
#include <QStackedLayout>
#include <QToolButton>
#include <cmath>

#include "core/base/atomic_file.h"
#include "core/base/text.h"
#include "core/compare/comparison_csv.h"
#include "ui/compare/compare_charts.h"
#include "ui/compare/compare_dialog.h"
#include "ui/compare/compare_tables.h"
#include "ui/compare/dock_room.h"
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
      job_(document.jobs()),
      export_job_(document.jobs()),
      cancel_(new QAction(icon("stop"), tr("Ca&ncel Comparison"), this)),
      export_(new QAction(icon("export"), tr("&Export Comparison CSV…"), this)),
      clear_(new QAction(icon("close"), tr("C&lear Comparison"), this)),
      pages_(new QStackedLayout(this)) {
  auto* empty = new EmptyState({}, {}, this);
  empty->set_text(tr("Find the layer that quantization broke"),
                  tr("Compare this model with its float or quantized twin, layer by layer."),
                  tr("Compare With…"));
  pages_->addWidget(empty);
  pages_->addWidget(make_results());

  connect(empty, &EmptyState::clicked, this, &ComparePanel::choose_and_compare);
  connect(cancel_, &QAction::triggered, &job_, &Job::cancel);
  connect(export_, &QAction::triggered, this, &ComparePanel::export_csv);
  connect(clear_, &QAction::triggered, this, &ComparePanel::clear);
  connect(&job_, &Job::cancelled, this, [this] {
    finish(measurement_ ? tr("Cancelled: the figures cover only the samples so far.")
                        : tr("Cancelled."));
  });
  connect(tables_, &CompareTables::row_chosen, this, &ComparePanel::choose);
  connect(charts_, &CompareCharts::row_chosen, this, [this](int row) {
    choose({measurement_->rows[row].reference, measurement_->rows[row].candidate}, false);
  });
  connect(&document, &Document::selection_changed, this, &ComparePanel::follow_selection);
  update_summary();
}

QWidget* ComparePanel::make_bar() {
  auto* bar = new QWidget(this);
  set_role(bar, "bar");
  title_ = compare_line(bar, "title", "heading");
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
  QPushButton* again = small_button(tr("Compare With…"));
  connect(cancel, &QPushButton::clicked, cancel_, &QAction::trigger);
  connect(again, &QPushButton::clicked, this, &ComparePanel::choose_and_compare);

  auto* row = new QHBoxLayout;
  row->setSpacing(6);
  row->addWidget(title_, 1);
  for (QWidget* widget : std::initializer_list<QWidget*>{progress_, cancel, again})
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
  tables_ = new CompareTables(splitter);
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
  connect(dialog, &QDialog::accepted, this, [this, dialog] { start(dialog->plan()); });
  dialog->open();
}

void ComparePanel::clear() {
  job_.cancel();
  plan_ = {};
  measurement_.reset();
  trouble_.clear();
  charts_->set_results({}, {});
  if (document_.operator_errors()) document_.set_operator_errors({});
  update_summary();
}

void ComparePanel::start(const ComparePlan& plan) {
  clear();
  plan_ = plan;
  tables_->set_comparison(plan.comparison, plan.dataset != nullptr);
  charts_->setVisible(plan.dataset != nullptr);
  if (plan.dataset) {
    make_room_for_charts(this);
    // Posted updates run only while the job, and so this panel, lives.
    const auto work = [this, plan](const JobContext& context) {
      MeasureOptions options{plan.dataset_is_for_candidate, true, 0, context.stop};
      options.on_progress = context.report;
      options.on_snapshot = [&](const MeasurementPtr& snapshot) {
        context.post([this, snapshot] { show_measurement(snapshot); });
      };
      return std::make_shared<const Measurement>(
          measure_error(*plan.comparison, *plan.dataset, options));
    };
    job_.start(
        tr("Comparing"), work,
        [this](MeasurementPtr measurement) {
          show_measurement(std::move(measurement));
          finish({});
        },
        [this](const QString& why) {
          finish(why);
          show_error(this, tr("The comparison failed"), why);
        });
  }
  update_summary();
}

void ComparePanel::show_measurement(MeasurementPtr measurement) {
  measurement_ = std::move(measurement);
  tables_->set_measurement(plan_.comparison, measurement_);
  charts_->set_results(plan_.comparison, measurement_);
  publish_errors();
  update_summary();
}

void ComparePanel::finish(const QString& trouble) {
  trouble_ = trouble;
  update_summary();
}

void ComparePanel::update_summary() {
  const bool running = job_.is_running();
  pages_->setCurrentIndex(plan_.comparison ? 1 : 0);
  cancel_->setEnabled(running);
  export_->setEnabled(plan_.comparison && !running && trouble_.isEmpty());
  clear_->setEnabled(plan_.comparison != nullptr);
  progress_->setVisible(running);
  cancel_button_->setVisible(running);
  if (!plan_.comparison) return;

  const Comparison& comparison = *plan_.comparison;
  QString title =
      tr("%1 against %2")
          .arg(compared_name(*comparison.candidate), compared_name(*comparison.reference));
  if (plan_.dataset) {
    const std::size_t done = measurement_ ? measurement_->samples : 0;
    const std::size_t total = plan_.dataset->size();
    title += qtext(fmt::format(", {}{}", done == total ? "" : with_commas(done) + " of ",
                               counted(total, "sample")));
    progress_->setValue(static_cast<int>(100 * done / std::max<std::size_t>(total, 1)));
  }
  title_->setText(title);

  QStringList summary;
  if (measurement_) {
    summary.append(qtext(culprit_text(comparison, *measurement_)));
    for (const std::string& output : output_texts(comparison, *measurement_))
      summary.append(qtext(output));
  } else {
    summary.append(plan_.dataset ? tr("Running both models…")
                                 : tr("Compare on a dataset to see each layer's error too."));
  }
  show_compare_lines(summary_, summary);
  QStringList warnings;
  if (!trouble_.isEmpty()) warnings.append(trouble_);
  for (const std::string& warning : comparison_warnings(comparison, measurement_.get())) {
    warnings.append(qtext(warning));
  }
  show_compare_lines(warnings_, warnings);
}

std::optional<Place> ComparePanel::own_place(const ComparisonTable::Places& places) const {
  return plan_.comparison->candidate == document_.model_ptr() ? places.candidate : places.reference;
}

void ComparePanel::publish_errors() {
  if (measurement_->rows.empty()) return;
  const ActivationError& first = measurement_->rows[0];
  const auto errors = std::make_shared<OperatorErrors>();
  errors->subgraph = own_place({first.reference, first.candidate})->subgraph;
  errors->own_db.assign(document_.model().subgraphs[errors->subgraph].operators.size(),
                        std::nan(""));
  errors->accumulated_db = errors->own_db;
  for (const ActivationError& row : measurement_->rows) {
    const int op = own_place({row.reference, row.candidate})->op;
    if (op == kNone) continue;
    errors->own_db[op] = std::fmin(errors->own_db[op], row.sums.own.sqnr_db());
    errors->accumulated_db[op] =
        std::fmin(errors->accumulated_db[op], row.sums.accumulated.sqnr_db());
  }
  document_.set_operator_errors(errors);
}

void ComparePanel::choose(const ComparisonTable::Places& places, bool activated) {
  const QScopedValueRollback guard(choosing_, true);
  for (int row = 0; measurement_ && places.candidate && row < std::ssize(measurement_->rows);
       ++row) {
    const Place& candidate = measurement_->rows[row].candidate;
    if (candidate.subgraph == places.candidate->subgraph &&
        candidate.tensor == places.candidate->tensor) {
      show_row(row);
    }
  }
  const std::optional<Place> place = own_place(places);
  if (!place) return;
  const bool by_tensor = place->tensor != kNone && (activated || place->op == kNone);
  document_.select(place->subgraph,
                   by_tensor ? Selection{.tensor = place->tensor} : Selection{.op = place->op});
}

void ComparePanel::follow_selection() {
  const Selection& selection = document_.selection();
  if (choosing_ || !measurement_ || selection.empty()) return;
  for (int row = 0; row < std::ssize(measurement_->rows); ++row) {
    const Place place =
        *own_place({measurement_->rows[row].reference, measurement_->rows[row].candidate});
    if (place.subgraph != document_.subgraph()) return;
    if (selection.op != kNone ? place.op == selection.op : place.tensor == selection.tensor) {
      return show_row(row);
    }
  }
}

void ComparePanel::show_row(int row) {
  charts_->set_row(row);
  tables_->highlight_activation(measurement_->rows[row].candidate.tensor);
}

void ComparePanel::export_csv() {
  const auto path = ask_save_path(this, tr("Export Comparison"),
                                  document_.suggested_path("_comparison.csv"), tr("CSV (*.csv)"));
  if (!path || !plan_.comparison) return;
  export_job_.start(
      tr("Exporting the comparison"),
      [path = *path, plan = plan_, measurement = measurement_](const JobContext&) {
        refuse_to_overwrite_model(path, *plan.comparison->reference);
        refuse_to_overwrite_model(path, *plan.comparison->candidate);
        if (plan.dataset) plan.dataset->refuse_to_overwrite(path);
        write_file(path, comparison_csv(*plan.comparison, measurement.get()));
        return path;
      },
      [this](const std::filesystem::path& saved) {
        document_.announce(tr("Saved %1").arg(from_path(saved)));
      });
}

}  // namespace litelens::ui
