#pragma once

#include <QLineEdit>

#include "ui/document/document.h"
#include "ui/graph/match_list.h"

class QLabel;
class QTableView;

namespace litelens::ui {

// Searches as one types, and lists the matches over `host`. The arrow keys preview them.
class FindField : public QLineEdit {
  Q_OBJECT
 public:
  FindField(Document& document, QWidget* host);

  const std::vector<SearchMatch>& matches() const { return model_.matches(); }

  // To the next match, or with -1 to the one before.
  void step(int by);

  // Under the field. Call it when the host is resized.
  void place_results();

 signals:
  void matches_changed();

  // `continued` if it only replaces a preview.
  void chosen(const SearchMatch& match, bool continued);
  void finished();

  // The list of matches now hides this much of the host's left side.
  void covered(int width);

 protected:
  void keyPressEvent(QKeyEvent* event) override;
  void focusInEvent(QFocusEvent* event) override;
  void focusOutEvent(QFocusEvent* event) override;

 private:
  void search();
  void set_matches(std::vector<SearchMatch> matches);
  void show_results();
  void choose(int row);
  void accept();

  Document& document_;
  MatchModel model_;
  Job job_;
  QWidget* host_;
  QWidget* results_ = nullptr;  // Made on first use.
  QTableView* list_ = nullptr;
  QLabel* summary_ = nullptr;
  int current_ = -1;
  bool continued_ = false;
  bool accept_when_found_ = false;
};

}  // namespace litelens::ui
