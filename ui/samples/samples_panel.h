#pragma once

#include <QTimer>
#include <QWidget>

#include "ui/document/document.h"
#include "ui/samples/sample_list.h"

class QComboBox;
class QLabel;
class QStackedLayout;
class QStackedWidget;
class QTableView;

namespace litelens::ui {

class ConfusionModel;
class EmptyState;
class SamplesModel;
class SampleView;

// What the model answered to each sample. The chosen row is the document's current sample.
class SamplesPanel : public QWidget {
  Q_OBJECT
 public:
  explicit SamplesPanel(Document& document, QWidget* parent = nullptr);

  QList<QAction*> menu_actions() const { return {confusion_, labels_, truth_, export_}; }

 signals:
  void values_requested();

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  QWidget* make_bar();
  QWidget* make_table();
  QWidget* make_side();
  void refresh_soon();
  void refresh();
  void offer_orders();
  SampleOrder order() const;
  QString summary() const;
  void follow_current_sample();
  void choose_row(const QModelIndex& index);
  void open_row(const QModelIndex& index);

  Document& document_;
  SamplesModel* model_;
  ConfusionModel* confusion_model_;
  QAction* confusion_;
  QAction* labels_;
  QAction* truth_;
  QAction* export_;
  EmptyState* empty_;
  QStackedLayout* pages_;
  QLabel* summary_ = nullptr;
  QComboBox* orders_ = nullptr;
  QTableView* table_ = nullptr;
  QStackedWidget* side_ = nullptr;
  SampleView* view_ = nullptr;
  SampleOrder wanted_order_ = SampleOrder::Stretch;
  std::optional<ConfusionCell> cell_;
  QTimer pause_;
  bool refreshing_ = false;
};

}  // namespace litelens::ui
