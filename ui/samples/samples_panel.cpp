#include "ui/samples/samples_panel.h"

#include <QAction>
#include <QComboBox>
#include <QHeaderView>
#include <QLabel>
#include <QScopedValueRollback>
#include <QSplitter>
#include <QStackedLayout>
#include <QStackedWidget>
#include <QStyledItemDelegate>
#include <QTableView>
#include <QToolButton>

#include "core/base/text.h"
#include "ui/dialogs/exports.h"
#include "ui/document/compare_runner.h"
#include "ui/document/profile_runner.h"
#include "ui/samples/confusion_model.h"
#include "ui/samples/sample_view.h"
#include "ui/samples/samples_model.h"
#include "ui/samples/thumbnails.h"
#include "ui/theme/elided_label.h"
#include "ui/theme/empty_state.h"
#include "ui/theme/icons.h"
#include "ui/theme/prompts.h"
#include "ui/theme/text.h"
#include "ui/theme/theme.h"

namespace litelens::ui {
namespace {

bool has_compared_answers(const Document& document) {
  const MeasurementPtr& measurement = document.comparer().measurement();
  return measurement && !measurement->answers.pairs.empty();
}

// A path's end tells more than its folder.
class PathDelegate : public QStyledItemDelegate {
 public:
  using QStyledItemDelegate::QStyledItemDelegate;

 protected:
  void initStyleOption(QStyleOptionViewItem* option, const QModelIndex& index) const override {
    QStyledItemDelegate::initStyleOption(option, index);
    option->textElideMode = Qt::ElideLeft;
  }
};

QTableView* make_plain_table(QAbstractItemModel* model, const QString& name, QWidget* parent) {
  auto* table = new QTableView(parent);
  table->setAccessibleName(name);
  table->setModel(model);
  table->setFrameShape(QFrame::NoFrame);
  table->setSelectionMode(QAbstractItemView::SingleSelection);
  table->setTabKeyNavigation(false);
  table->setWordWrap(false);
  table->horizontalHeader()->setTextElideMode(Qt::ElideRight);
  table->horizontalHeader()->setHighlightSections(false);
  table->verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
  return table;
}

}  // namespace

SamplesPanel::SamplesPanel(Document& document, QWidget* parent)
    : QWidget(parent),
      document_(document),
      model_(new SamplesModel(document, this)),
      confusion_model_(new ConfusionModel(this)),
      confusion_(new QAction(tr("Confusion &Matrix"), this)),
      labels_(new QAction(tr("Choose La&bels…"), this)),
      truth_(new QAction(tr("Choose Ground Tr&uth…"), this)),
      export_(new QAction(icon("export"), tr("Export Pre&dictions…"), this)),
      empty_(new EmptyState({}, {}, this)),
      pages_(new QStackedLayout(this)) {
  confusion_->setCheckable(true);
  confusion_->setIconText(tr("Matrix"));
  labels_->setIconText(tr("Labels…"));
  truth_->setIconText(tr("Truth…"));
  auto* content = new QWidget(this);
  auto* halves = new QSplitter(content);
  halves->addWidget(make_table());
  halves->addWidget(make_side());
  halves->setSizes({5800, 4200});
  auto* layout = new QVBoxLayout(content);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addWidget(make_bar());
  layout->addWidget(halves, 1);
  pages_->addWidget(content);
  pages_->addWidget(empty_);

  const auto choose_file = [this](QAction* action, const QString& title, const QString& filters,
                                  std::filesystem::path AnswerFiles::* which) {
    connect(action, &QAction::triggered, this, [=, this] {
      const auto path =
          ask_open_path(this, title, document_.model().source.path.parent_path(), filters);
      if (!path) return;
      AnswerFiles files = document_.profiler().answer_files();
      files.*which = *path;
      document_.profiler().predict_with(files);
    });
  };
  choose_file(labels_, tr("Choose Labels"), tr("Labels (*.txt *.csv *.names);;All files (*)"),
              &AnswerFiles::labels);
  choose_file(truth_, tr("Choose Ground Truth"),
              tr("Ground truth (*.csv *.tsv *.npy);;All files (*)"), &AnswerFiles::ground_truth);
  connect(export_, &QAction::triggered, this, [this] { export_predictions(document_, this); });
  connect(confusion_, &QAction::toggled, this, [this] {
    cell_.reset();
    refresh();
  });
  connect(empty_, &EmptyState::clicked, &document, &Document::request_predictions);

  // A run is followed only now and then, which leaves the cores to it.
  pause_.setSingleShot(true);
  pause_.setInterval(200);
  connect(&pause_, &QTimer::timeout, this, &SamplesPanel::refresh);
  connect(&document, &Document::predictions_changed, this, [this] {
    if (wanted_order_ == SampleOrder::Compared) wanted_order_ = SampleOrder::Stretch;
    if (document_.predicting().running) cell_.reset();
    refresh_soon();
  });
  const CompareRunner& comparer = document.comparer();
  if (has_compared_answers(document)) wanted_order_ = SampleOrder::Compared;
  connect(&comparer, &CompareRunner::plan_changed, this, [this] {
    if (document_.comparer().plan().dataset) wanted_order_ = SampleOrder::Compared;
    refresh();
  });
  connect(&comparer, &CompareRunner::measured, this, &SamplesPanel::refresh_soon);
  connect(&document, &Document::sample_changed, this, &SamplesPanel::follow_current_sample);
  connect(&Theme::instance(), &Theme::changed, this, &SamplesPanel::refresh_soon);
}

QWidget* SamplesPanel::make_bar() {
  auto* bar = new QWidget(this);
  set_role(bar, "bar");
  summary_ = headline_label(bar);
  summary_->setObjectName("samples_summary");
  orders_ = new QComboBox(bar);
  orders_->setObjectName("sample_order");
  orders_->setAccessibleName(tr("Which samples come first"));
  orders_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  connect(orders_, &QComboBox::activated, this, [this] {
    wanted_order_ = order();
    cell_.reset();
    refresh();
  });
  auto* row = new QHBoxLayout(bar);
  row->setContentsMargins(10, 4, 8, 4);
  row->addWidget(summary_, 1);
  row->addWidget(orders_);
  for (QAction* action : menu_actions()) {
    auto* button = new QToolButton(bar);
    button->setDefaultAction(action);
    button->setAccessibleName(action->toolTip());
    row->addWidget(button);
  }
  return bar;
}

QWidget* SamplesPanel::make_table() {
  table_ = make_plain_table(model_, tr("Samples"), this);
  table_->setObjectName("samples_table");
  table_->setSelectionBehavior(QAbstractItemView::SelectRows);
  table_->setShowGrid(false);
  table_->setItemDelegateForColumn(SamplesModel::kSample, new PathDelegate(table_));
  table_->setIconSize(Thumbnails::kSize);
  table_->verticalHeader()->hide();
  table_->verticalHeader()->setDefaultSectionSize(Thumbnails::kSize.height() + 4);
  QHeaderView* header = table_->horizontalHeader();
  header->setDefaultAlignment(Qt::AlignLeft);
  header->resizeSection(SamplesModel::kSample, 190);
  header->resizeSection(SamplesModel::kTruth, 96);
  header->resizeSection(SamplesModel::kStretch, 66);
  header->setSectionResizeMode(SamplesModel::kAnswer, QHeaderView::Stretch);
  header->setSectionResizeMode(SamplesModel::kOther, QHeaderView::Stretch);
  connect(table_->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
          &SamplesPanel::choose_row);
  connect(table_, &QTableView::activated, this, &SamplesPanel::open_row);
  setFocusProxy(table_);
  return table_;
}

QWidget* SamplesPanel::make_side() {
  side_ = new QStackedWidget(this);
  view_ = new SampleView(document_, side_);
  QTableView* matrix = make_plain_table(confusion_model_, tr("Confusion matrix"), side_);
  matrix->setObjectName("confusion");
  matrix->setToolTip(tr("A row for each true class, a column for each answer"));
  matrix->horizontalHeader()->setDefaultSectionSize(72);
  matrix->verticalHeader()->setMaximumWidth(120);
  matrix->verticalHeader()->setTextElideMode(Qt::ElideRight);
  connect(matrix->selectionModel(), &QItemSelectionModel::selectionChanged, this,
          [this](const QItemSelection& chosen) {
            if (chosen.isEmpty()) return;
            cell_ = confusion_model_->cell_at(chosen.indexes().constFirst());
            refresh();
          });
  side_->addWidget(view_);
  side_->addWidget(matrix);
  return side_;
}

void SamplesPanel::showEvent(QShowEvent* /*event*/) { refresh(); }

void SamplesPanel::refresh_soon() {
  const bool live = document_.predicting().running || document_.comparer().is_running();
  if (!live || model_->rowCount() == 0) return refresh();
  if (!pause_.isActive()) pause_.start();
}

SampleOrder SamplesPanel::order() const {
  return static_cast<SampleOrder>(orders_->currentData().toInt());
}

void SamplesPanel::offer_orders() {
  const PredictionsPtr& predictions = document_.predicting().predictions;
  QList<std::pair<SampleOrder, QString>> offered;
  if (predictions) {
    offered = {{SampleOrder::Stretch, tr("Widest first")}, {SampleOrder::Dataset, tr("In order")}};
  }
  if (predictions && !predictions->truth->classes.empty()) {
    offered.append({SampleOrder::Wrong, tr("Wrong only")});
  }
  if (has_compared_answers(document_)) offered.append({SampleOrder::Compared, tr("Both models")});
  // Filling it again would close its list under the user's hand.
  if (offered.size() != orders_->count() ||
      orders_->findText(offered.value(offered.size() - 1).second) < 0) {
    orders_->clear();
    for (const auto& [kind, text] : offered) orders_->addItem(text, static_cast<int>(kind));
  }
  orders_->setCurrentIndex(std::max(orders_->findData(static_cast<int>(wanted_order_)), 0));
}

void SamplesPanel::refresh() {
  pause_.stop();
  if (!isVisible()) return;
  const DocumentPredictions& own = document_.predicting();
  offer_orders();
  const bool compared = order() == SampleOrder::Compared;
  {
    const QScopedValueRollback guard(refreshing_, true);
    if (compared) {
      model_->set_list(
          list_comparison(document_.comparer().plan().dataset, document_.comparer().measurement()));
    } else if (own.predictions) {
      // Rows keep their places while they come in.
      const bool unranked = own.running && order() == SampleOrder::Stretch;
      model_->set_list(list_predictions(own.samples.dataset, own.predictions,
                                        unranked ? SampleOrder::Dataset : order(), cell_));
    } else {
      model_->set_list({});
    }
  }
  const bool has_predictions = own.predictions && !compared;
  const bool idle = has_predictions && !document_.profiler().is_running();
  confusion_->setEnabled(has_predictions && own.predictions->accuracy.samples > 0);
  labels_->setEnabled(idle);
  truth_->setEnabled(idle && own.predictions->reader->classes() > 0);
  export_->setEnabled(idle && !own.running);
  const bool shows_matrix = confusion_->isEnabled() && confusion_->isChecked();
  if (shows_matrix) confusion_model_->set_predictions(own.predictions);
  side_->setCurrentIndex(shows_matrix ? 1 : 0);
  for (int column = 0; column < SamplesModel::kColumns; ++column) {
    table_->setColumnHidden(column, !model_->has_column(column));
  }
  pages_->setCurrentIndex(orders_->count() > 0 ? 0 : 1);
  if (own.running) {
    empty_->set_text(tr("Running…"), tr("This fills in after the first sample."));
  } else {
    empty_->set_text(tr("No predictions yet"),
                     tr("Run a dataset, or drop a photo or a sound on the window."),
                     tr("Predict…"));
  }
  if (orders_->count() > 0) summary_->setText(summary());
  follow_current_sample();
}

QString SamplesPanel::summary() const {
  const SampleList& list = model_->list();
  if (list.measurement) return qtext(list.measurement->answers.summary());
  const Predictions& all = *list.predictions;
  if (all.accuracy.samples > 0) {
    return qtext(accuracy_text(all.accuracy, all.reader->classes()) + ", by " + all.truth->source);
  }
  const std::string samples = counted(list.dataset->size(), "sample");
  const bool whole = all.answers.size() == list.dataset->size();
  return qtext(whole ? samples : with_commas(all.answers.size()) + " of " + samples);
}

void SamplesPanel::follow_current_sample() {
  const SampleList& list = model_->list();
  int row = table_->currentIndex().row();
  // Until the user has chosen, the first row is the one to look at.
  if (row >= 0 || document_.current_sample() != 0) {
    const bool shared = list.dataset == document_.samples().dataset;
    const int current = shared ? model_->row_of(document_.current_sample()) : -1;
    if (current >= 0) row = current;
  }
  if (row < 0 && !list.rows.empty()) row = 0;
  if (row != table_->currentIndex().row()) table_->setCurrentIndex(model_->index(row, 0));
  view_->show_row(list, row >= 0 ? &list.rows[row] : nullptr);
}

void SamplesPanel::choose_row(const QModelIndex& index) {
  if (refreshing_ || !index.isValid()) return;
  const SampleList& list = model_->list();
  view_->show_row(list, &list.rows[index.row()]);
  const auto samples = list.measurement ? document_.comparer().own_samples()
                                        : std::optional(document_.predicting().samples);
  if (samples) document_.choose_sample(*samples, list.rows[index.row()].sample);
}

void SamplesPanel::open_row(const QModelIndex& index) {
  const SampleList& list = model_->list();
  const Stretch* stretch = list.rows[index.row()].stretch;
  if (list.predictions && index.column() == SamplesModel::kStretch && stretch != nullptr) {
    document_.select(list.predictions->subgraph, {.tensor = stretch->tensor});
  } else if (list.predictions && document_.selection().empty()) {
    const AnswerReader& reader = *list.predictions->reader;
    document_.select(list.predictions->subgraph,
                     {.tensor = reader.graph().outputs[reader.main_output()]});
  }
  emit values_requested();
}

}  // namespace litelens::ui
