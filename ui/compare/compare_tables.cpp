#include "ui/compare/compare_tables.h"

#include <QHeaderView>
#include <QScopedValueRollback>
#include <QTabBar>
#include <QTableView>

#include "core/base/text.h"
#include "ui/compare/compare_table_model.h"
#include "ui/theme/text.h"

namespace litelens::ui {
namespace {

constexpr int kRowsMeasuredForWidth = 60;
constexpr int kWidestCompareColumn = 320;
constexpr int kCompareCellPadding = 20;

}  // namespace

CompareTables::CompareTables(QWidget* graphs, QWidget* parent) : QTabWidget(parent) {
  setDocumentMode(true);
  setAccessibleName(tr("Comparison tables"));
  tabBar()->setAccessibleName(tr("Views of the comparison"));
  addTab(graphs, tr("Side by Side"));
  const std::array<QString, kTabs> titles = {tr("Activations"), tr("Weights"), tr("Changes"),
                                             tr("Unpaired")};
  for (int tab = 0; tab < kTabs; ++tab) {
    auto* model = models_[tab] = new CompareTableModel(this);
    auto* view = views_[tab] = new QTableView(this);
    view->setAccessibleName(titles[tab]);
    view->setModel(model);
    view->setFrameShape(QFrame::NoFrame);
    view->setShowGrid(false);
    view->setWordWrap(false);
    view->setTabKeyNavigation(false);
    view->setSelectionBehavior(QAbstractItemView::SelectRows);
    view->setSelectionMode(tab == kActivations ? QAbstractItemView::ExtendedSelection
                                               : QAbstractItemView::SingleSelection);
    view->setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
    view->verticalHeader()->hide();
    view->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 7);
    QHeaderView* header = view->horizontalHeader();
    header->setHighlightSections(false);
    header->setStretchLastSection(true);

    header->setSortIndicator(-1, Qt::AscendingOrder);
    view->setSortingEnabled(true);
    addTab(view, titles[tab]);

    const auto choose = [this, model](const QModelIndex& index, bool activated) {
      if (index.isValid() && !highlighting_)
        emit row_chosen(model->places_at(index.row()), activated);
    };
    connect(view->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
            [choose](const QModelIndex& index) { choose(index, false); });
    connect(view, &QTableView::pressed, this,
            [choose](const QModelIndex& index) { choose(index, false); });
    connect(view, &QTableView::activated, this,
            [choose](const QModelIndex& index) { choose(index, true); });
  }
}

void CompareTables::set_comparison(const ComparisonPtr& comparison, bool has_dataset) {
  show_table(kActivations, {}, {});
  show_table(kWeights, weight_table(*comparison), comparison);
  show_table(kChanges, change_table(*comparison), comparison);
  show_table(kUnpaired, unpaired_table(*comparison), comparison);
  setTabVisible(indexOf(views_[kActivations]), has_dataset);
  setCurrentIndex(has_dataset ? indexOf(views_[kActivations]) : 0);
}

void CompareTables::set_measurement(const ComparisonPtr& comparison,
                                    const MeasurementPtr& measurement) {
  ComparisonTable table = activation_table(*comparison, *measurement);
  auto owner = std::make_shared<std::pair<ComparisonPtr, MeasurementPtr>>(comparison, measurement);
  if (models_[kActivations]->rowCount() == 0)
    return show_table(kActivations, std::move(table), owner);
  models_[kActivations]->update_table(std::move(table), owner);
}

void CompareTables::show_table(Tab tab, ComparisonTable table, std::shared_ptr<const void> owner) {
  QTableView* view = views_[tab];
  setTabText(indexOf(view), view->accessibleName() + " " + qtext(with_commas(table.rows)));
  models_[tab]->set_table(std::move(table), std::move(owner));
  // The view's own measure leaves room for a sort arrow in every column, and room is scarce.
  const CompareTableModel& model = *models_[tab];
  for (int column = 0; column < model.columnCount(); ++column) {
    const QString title = model.headerData(column, Qt::Horizontal, Qt::DisplayRole).toString();
    int width = view->horizontalHeader()->fontMetrics().horizontalAdvance(title + "  ");
    for (int row = 0; row < std::min(model.rowCount(), kRowsMeasuredForWidth); ++row) {
      width = std::max(
          width, view->fontMetrics().horizontalAdvance(model.index(row, column).data().toString()));
    }
    view->setColumnWidth(column, std::min(width + kCompareCellPadding, kWidestCompareColumn));
  }
}

void CompareTables::highlight_activation(int tensor) {
  const QScopedValueRollback guard(highlighting_, true);
  QTableView* view = views_[kActivations];
  const CompareTableModel& model = *models_[kActivations];
  for (int row = 0; row < model.rowCount(); ++row) {
    if (model.places_at(row).candidate->tensor != tensor) continue;
    // Setting it again would undo a selection of several.
    if (view->currentIndex().row() == row) return;
    return view->setCurrentIndex(model.index(row, std::max(view->currentIndex().column(), 0)));
  }
}

std::vector<ComparisonTable::Places> CompareTables::chosen_activations() const {
  const CompareTableModel& model = *models_[kActivations];
  std::vector<ComparisonTable::Places> chosen;
  for (const QModelIndex& index : views_[kActivations]->selectionModel()->selectedRows()) {
    chosen.push_back(model.places_at(index.row()));
  }
  if (chosen.empty() && model.rowCount() > 0) chosen.push_back(model.places_at(0));
  return chosen;
}

}  // namespace litelens::ui
