#pragma once

#include <QWidget>

#include "ui/graph/annotator.h"
#include "ui/graph/navigator.h"

class QComboBox;
class QLabel;
class QToolButton;

namespace litelens::ui {

// The controls above the graph.
class GraphBar : public QWidget {
  Q_OBJECT
 public:
  GraphBar(Document& document, GraphView& view, Navigator& navigator, Annotator& annotator,
           QWidget* find_field, QWidget* parent = nullptr);

  // Drops down the list of subgraphs and signatures.
  void choose_subgraph();

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  void show_state();

  Document& document_;
  Navigator& navigator_;
  Annotator& annotator_;
  QToolButton* back_;
  QToolButton* forward_;
  QToolButton* scopes_;
  QComboBox* subgraphs_;
  QLabel* color_label_;
  QComboBox* colors_;
};

}  // namespace litelens::ui
