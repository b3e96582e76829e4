#include "ui/graph/find_field.h"

#include <QHeaderView>
#include <QKeyEvent>
#include <QLabel>
#include <QTableView>
#include <QVBoxLayout>

#include "core/base/text.h"
#include "ui/theme/icons.h"
#include "ui/theme/text.h"
#include "ui/theme/theme.h"

namespace litelens::ui {
namespace {

constexpr int kResultsWidth = 340;
constexpr int kMostResultRows = 9;

// A table, because a list view lays out every row.
QTableView* make_match_table(MatchModel& model, QWidget* parent) {
  auto* table = new QTableView(parent);
  table->setObjectName("graph_matches");
  table->setAccessibleName(QObject::tr("Matches"));
  table->setModel(&model);
  table->setItemDelegate(new MatchDelegate(table));
  table->setFocusPolicy(Qt::NoFocus);
  table->setShowGrid(false);
  table->setMouseTracking(true);
  table->setSelectionMode(QAbstractItemView::SingleSelection);
  table->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  table->horizontalHeader()->hide();
  table->horizontalHeader()->setStretchLastSection(true);
  table->verticalHeader()->hide();
  table->verticalHeader()->setDefaultSectionSize(2 * table->fontMetrics().height() + 9);
  return table;
}

}  // namespace

FindField::FindField(Document& document, QWidget* host)
    : QLineEdit(host),
      document_(document),
      model_(document.model_ptr()),
      job_(document.jobs()),
      host_(host) {
  setObjectName("graph_find");
  setAccessibleName(tr("Find in the graph"));
  setPlaceholderText(tr("Find"));
  setToolTip(tr("Find by name, operator, number, type or shape (Ctrl+F)"));
  setClearButtonEnabled(true);
  addAction(icon("search"), QLineEdit::LeadingPosition);
  connect(this, &QLineEdit::textChanged, this, &FindField::search);
}

void FindField::search() {
  continued_ = false;
  accept_when_found_ = false;
  job_.start(
      {},
      [model = document_.model_ptr(), query = text().toStdString(),
       subgraph = document_.subgraph()](const JobContext& context) {
        return search_model(*model, query, subgraph, context);
      },
      [this](std::vector<SearchMatch> matches) { set_matches(std::move(matches)); });
}

void FindField::set_matches(std::vector<SearchMatch> matches) {
  model_.set_matches(std::move(matches));
  current_ = -1;
  if (hasFocus()) show_results();
  emit matches_changed();
  if (std::exchange(accept_when_found_, false)) accept();
}

void FindField::show_results() {
  if (results_ == nullptr) {
    results_ = new QWidget(host_);
    results_->setObjectName("graph_results");
    results_->setAttribute(Qt::WA_StyledBackground);
    results_->setStyleSheet(
        "#graph_results { background: palette(base); border: 1px solid palette(mid); "
        "border-radius: 6px; }");
    // A click on it must not take the focus away, which would hide it.
    results_->setFocusPolicy(Qt::ClickFocus);
    results_->setFocusProxy(this);
    list_ = make_match_table(model_, results_);
    summary_ = plain_label({}, results_, "muted");
    summary_->setWordWrap(true);
    summary_->setContentsMargins(8, 4, 8, 4);
    auto* layout = new QVBoxLayout(results_);
    layout->setContentsMargins(1, 4, 1, 4);
    layout->setSpacing(0);
    layout->addWidget(summary_);
    layout->addWidget(list_, 1);
    connect(list_, &QTableView::clicked, this, [this](const QModelIndex& at) { choose(at.row()); });
    connect(list_, &QTableView::doubleClicked, this, &FindField::accept);
  }
  const std::size_t count = matches().size();
  if (count > 0) {
    summary_->setText(count == 1 ? tr("1 match") : tr("%1 matches").arg(qtext(with_commas(count))));
  } else {
    summary_->setText(
        (text().trimmed().isEmpty() ? QString() : tr("Nothing matches. ")) +
        tr("Type a name, an operator (conv2d), a number (node 12, T12), a type (int8) or a "
           "shape (1x224x224x3)."));
  }
  list_->setVisible(count > 0);
  results_->show();
  results_->raise();
  place_results();
}

void FindField::place_results() {
  if (results_ == nullptr) return;
  const int top = mapTo(host_, QPoint(0, height() + 10)).y();
  const int width = std::min(kResultsWidth, host_->width() - 16);
  const int rows = std::min(model_.rowCount(), kMostResultRows);
  const int wanted = summary_->heightForWidth(width - 2) +
                     rows * list_->verticalHeader()->defaultSectionSize() + 8;
  results_->setGeometry(8, top, width, std::min(wanted, host_->height() - top - 8));
  emit covered(results_->isVisible() ? width + 8 : 0);
}

void FindField::choose(int row) {
  current_ = row;
  if (list_ != nullptr) list_->setCurrentIndex(model_.index(row));
  emit chosen(matches()[row], std::exchange(continued_, hasFocus()));
}

void FindField::step(int by) {
  const int count = model_.rowCount();
  if (count == 0) return;
  const int from = current_ < 0 && by < 0 ? 0 : current_;
  choose(((from + by) % count + count) % count);
}

void FindField::accept() {
  if (job_.is_running()) {
    accept_when_found_ = true;
  } else if (!matches().empty()) {
    const bool previewed = continued_;
    emit finished();
    continued_ = previewed;
    choose(std::max(current_, 0));
  }
}

void FindField::keyPressEvent(QKeyEvent* event) {
  switch (event->key()) {
    case Qt::Key_Down:
      return step(1);
    case Qt::Key_Up:
      return step(-1);
    case Qt::Key_Return:
    case Qt::Key_Enter:
      return accept();
    case Qt::Key_Escape:
      clear();
      return emit finished();
    default:
      QLineEdit::keyPressEvent(event);
  }
}

void FindField::focusInEvent(QFocusEvent* event) {
  QLineEdit::focusInEvent(event);
  // Not when a new window merely hands its focus to the first field.
  const bool asked =
      event->reason() == Qt::ShortcutFocusReason || event->reason() == Qt::MouseFocusReason;
  if (asked || !text().isEmpty()) show_results();
}

void FindField::focusOutEvent(QFocusEvent* event) {
  QLineEdit::focusOutEvent(event);
  continued_ = false;
  if (results_ != nullptr) results_->hide();
  emit covered(0);
}

}  // namespace litelens::ui
