#include "ui/compare/side_by_side.h"

#include <QAction>
#include <QCheckBox>
#include <QComboBox>
#include <QHeaderView>
#include <QLabel>
#include <QPlainTextEdit>
#include <QScopedValueRollback>
#include <QSplitter>
#include <QStackedLayout>
#include <QTableView>
#include <QTimer>
#include <QToolButton>
#include <algorithm>
#include <ranges>

#include "core/base/text.h"
#include "ui/compare/change_list_model.h"
#include "ui/compare/twin_graphs.h"
#include "ui/compare/twin_pane.h"
#include "ui/document/compare_runner.h"
#include "ui/theme/empty_state.h"
#include "ui/theme/icons.h"
#include "ui/theme/text.h"
#include "ui/theme/theme.h"

namespace litelens::ui {
namespace {

constexpr int kChangeColumnWidth = 330;
constexpr int kMostDifferencesShown = 200;

QString node_pair_words(const Comparison& comparison, const NodePair& pair) {
  QString text = qtext(node_pair_heading(comparison, pair));
  for (const std::string& line : pair.differences | std::views::take(kMostDifferencesShown)) {
    text += "\n• " + qtext(line);
  }
  if (const auto rest = std::ssize(pair.differences) - kMostDifferencesShown; rest > 0) {
    text += QObject::tr("\nand %1 more").arg(qtext(with_commas(rest)));
  }
  return text;
}

}  // namespace

SideBySide::SideBySide(Document& document, QWidget* parent)
    : QWidget(parent),
      document_(document),
      job_(document.jobs()),
      next_(new QAction(icon("arrow-down"), tr("Ne&xt Change"), this)),
      previous_(new QAction(icon("arrow-up"), tr("&Previous Change"), this)),
      pages_(new QStackedLayout(this)),
      message_(new EmptyState({}, {}, this)),
      graphs_(new TwinGraphs(this)),
      changes_(new ChangeListModel(this)) {
  for (const auto& [action, keys] : {std::pair(next_, "F7"), {previous_, "Shift+F7"}}) {
    action->setShortcut(QKeySequence(keys));
    action->setToolTip(QString("%1 (%2)").arg(action->iconText(), keys));
    addAction(action);
  }
  auto* splitter = new QSplitter(this);
  splitter->addWidget(graphs_);
  splitter->addWidget(make_change_column());
  splitter->setChildrenCollapsible(false);
  splitter->setStretchFactor(0, 1);
  splitter->setSizes({2 * kChangeColumnWidth, kChangeColumnWidth});
  pages_->addWidget(message_);
  pages_->addWidget(splitter);
  setFocusProxy(message_);

  connect(next_, &QAction::triggered, this, [this] { step(1); });
  connect(previous_, &QAction::triggered, this, [this] { step(-1); });
  connect(graphs_, &TwinGraphs::pair_chosen, this, &SideBySide::choose);
  for (const int side : {kReferenceSide, kCandidateSide}) {
    connect(&graphs_->pane(side), &GraphView::escaped, this, &SideBySide::escaped);
  }
  // Once the other panels have taken their room back, which would leave the node out of sight.
  connect(this, &SideBySide::escaped, this,
          [this] { QTimer::singleShot(0, this, &SideBySide::show_current); });
  connect(message_, &EmptyState::clicked, this, [this] { lay_out(0); });
  connect(&job_, &Job::cancelled, this, [this] {
    message_->set_text(tr("The graphs are not drawn"), tr("The layout was cancelled."),
                       tr("Draw Them"));
  });
  connect(&document, &Document::selection_changed, this, &SideBySide::follow_selection);
  set_comparison({});
}

QWidget* SideBySide::make_change_column() {
  auto* column = new QWidget(this);
  summary_ = plain_label({}, column);
  summary_->setObjectName("node_summary");
  summary_->setWordWrap(true);
  subgraphs_ = new QComboBox(column);
  subgraphs_->setAccessibleName(tr("Subgraph"));
  subgraphs_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  with_values_ = new QCheckBox(tr("Other values too"), column);
  with_values_->setObjectName("with_values");
  with_values_->setToolTip(tr("Also the nodes that differ only in types, scales or weights"));
  with_values_->setChecked(true);
  position_ = plain_label({}, column, "muted");
  list_ = new QTableView(column);
  list_->setAccessibleName(tr("Nodes that differ"));
  list_->setModel(changes_);
  list_->setShowGrid(false);
  list_->setWordWrap(false);
  list_->setTabKeyNavigation(false);
  list_->setSelectionMode(QAbstractItemView::SingleSelection);
  list_->horizontalHeader()->hide();
  list_->horizontalHeader()->setStretchLastSection(true);
  list_->verticalHeader()->hide();
  list_->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 7);
  words_ = new QPlainTextEdit(column);
  words_->setObjectName("change_words");
  words_->setAccessibleName(tr("What changed in this node"));
  set_role(words_, "card");
  words_->setReadOnly(true);
  words_->setTabChangesFocus(true);
  for (QWidget* view : std::initializer_list<QWidget*>{list_, words_}) {
    view->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Ignored);
  }

  auto* steps = new QHBoxLayout;
  steps->addWidget(with_values_, 1);
  steps->addWidget(position_);
  for (QAction* action : {previous_, next_}) {
    auto* button = new QToolButton(column);
    button->setDefaultAction(action);
    button->setAccessibleName(action->iconText());
    steps->addWidget(button);
  }
  auto* rows = new QVBoxLayout(column);
  rows->setContentsMargins(8, 4, 6, 6);
  rows->setSpacing(4);
  rows->addWidget(summary_);
  rows->addWidget(subgraphs_);
  rows->addLayout(steps);
  rows->addWidget(list_, 1);
  rows->addWidget(words_, 1);

  connect(with_values_, &QCheckBox::toggled, this, [this] {
    list_changes();
    show_current();
  });
  connect(subgraphs_, &QComboBox::activated, this, [this](int graph) {
    current_ = kNone;
    lay_out(graph);
  });
  connect(list_->selectionModel(), &QItemSelectionModel::currentChanged, this,
          [this](const QModelIndex& index) {
            if (index.isValid() && !choosing_) choose(changes_->listed()[index.row()]);
          });
  return column;
}

void SideBySide::set_comparison(ComparisonPtr comparison) {
  job_.cancel();
  comparison_ = std::move(comparison);
  twins_.reset();
  current_ = kNone;
  list_changes();
  show_page(false);
  if (comparison_ && isVisible()) lay_out(0);
}

// The message holds the keyboard until the graphs, which cannot while hidden, are laid out.
void SideBySide::show_page(bool graphs) {
  if (pages_->currentIndex() == (graphs ? 1 : 0)) return;
  const QWidget* focused = window()->focusWidget();
  const bool had_focus = focused != nullptr && isAncestorOf(focused);
  pages_->setCurrentIndex(graphs ? 1 : 0);
  setFocusProxy(graphs ? static_cast<QWidget*>(graphs_) : message_);
  if (had_focus) setFocus();
}

void SideBySide::showEvent(QShowEvent* event) {
  QWidget::showEvent(event);
  if (comparison_ && !twins_ && !job_.is_running()) lay_out(0);
}

void SideBySide::lay_out(int graph) {
  const GraphStyle style = GraphStyle::current();
  SceneRequest request{.options = GraphOptions::load().drawing,
                       .title_ruler = TextRuler(style.title_font),
                       .row_ruler = TextRuler(style.row_font)};
  request.options.horizontal = false;
  job_.start(
      tr("Laying out both graphs"),
      [comparison = comparison_, pairs = twins_ ? twins_->pairs : nullptr, graph,
       request](const JobContext& context) {
        return std::make_shared<const TwinScenes>(comparison, pairs, graph, request, context);
      },
      [this](TwinScenesPtr twins) { take_twins(std::move(twins)); },
      [this](const QString& why) {
        message_->set_text(tr("The graphs are not drawn"), why, tr("Draw Them"));
        show_page(false);
      });
  message_->set_text(tr("Laying out both graphs…"), {});
}

void SideBySide::take_twins(TwinScenesPtr twins) {
  const bool is_first = std::exchange(twins_, std::move(twins)) == nullptr;
  show_page(true);
  if (is_first) {
    summary_->setText(qtext(node_changes_summary(*twins_->pairs)));
    for (const GraphPairing& pairing : comparison_->graphs) {
      subgraphs_->addItem(
          qtext(subgraph_title(*comparison_->candidate, pairing.candidate_subgraph)));
    }
    subgraphs_->setVisible(subgraphs_->count() > 1);
    list_changes();
  }
  subgraphs_->setCurrentIndex(twins_->graph);
  graphs_->show_twins(twins_);
  if (is_first && !changes_->listed().empty()) {
    const std::vector<int>& listed = changes_->listed();
    const auto structural = std::ranges::find_if(
        listed, [this](int pair) { return (*twins_->pairs)[pair].is_structural_change(); });
    current_ = structural != listed.end() ? *structural : listed.front();
  }
  show_current();
}

void SideBySide::list_changes() {
  const bool with_values = with_values_->isChecked();
  changes_->set_pairs(comparison_, twins_ ? twins_->pairs : nullptr, with_values);
  for (const int side : {kReferenceSide, kCandidateSide}) {
    graphs_->pane(side).set_marks_values(with_values);
  }
  for (QAction* action : step_actions()) action->setEnabled(changes_->rowCount() > 0);
}

// From any node, also one that is the same in both; and round at the ends.
void SideBySide::step(int direction) {
  const std::vector<int>& listed = changes_->listed();
  const auto row = direction > 0 ? std::ranges::upper_bound(listed, current_) - listed.begin()
                                 : std::ranges::lower_bound(listed, current_) - listed.begin() - 1;
  choose(listed[(row + std::ssize(listed)) % std::ssize(listed)]);
}

void SideBySide::choose(int pair) {
  current_ = pair;
  show_current();
  const NodePair& chosen = (*twins_->pairs)[pair];
  const QScopedValueRollback guard(choosing_, true);
  const std::optional<Place> own = document_.comparer().own_place(
      reference_place(*comparison_, chosen), candidate_place(*comparison_, chosen));
  if (!own) return document_.clear_selection();
  document_.select(own->subgraph, {own->op, own->tensor});
}

void SideBySide::show_current() {
  if (!twins_) return;
  const QScopedValueRollback guard(choosing_, true);
  const std::vector<int>& listed = changes_->listed();
  const auto found = std::ranges::lower_bound(listed, current_);
  const bool is_listed = found != listed.end() && *found == current_;
  const int row = is_listed ? static_cast<int>(found - listed.begin()) : -1;
  list_->setCurrentIndex(changes_->index(row));
  list_->scrollTo(list_->currentIndex());
  position_->setText(is_listed ? qtext(with_commas(row + 1) + " of " + with_commas(listed.size()))
                               : QString());
  if (current_ == kNone) return words_->clear();
  const NodePair& pair = (*twins_->pairs)[current_];
  words_->setPlainText(node_pair_words(*comparison_, pair));
  // A layout under way may be that of another graph.
  if (pair.graph != twins_->graph || job_.is_running()) return lay_out(pair.graph);
  graphs_->show_pair(current_);
}

void SideBySide::follow_selection() {
  const Selection selection = document_.selection();
  if (choosing_ || !twins_ || selection.empty()) return;
  const auto found = std::ranges::find_if(*twins_->pairs, [&](const NodePair& pair) {
    const std::optional<Place> own = document_.comparer().own_place(
        reference_place(*comparison_, pair), candidate_place(*comparison_, pair));
    return own && own->subgraph == document_.subgraph() &&
           Selection{own->op, own->tensor} == selection;
  });
  if (found == twins_->pairs->end()) return;
  current_ = static_cast<int>(found - twins_->pairs->begin());
  show_current();
}

}  // namespace litelens::ui
