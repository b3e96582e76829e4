#include "ui/problems/problems_panel.h"

#include <QAction>
#include <QApplication>
#include <QClipboard>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QResizeEvent>
#include <QScopedValueRollback>
#include <QSettings>
#include <QStackedLayout>
#include <QToolButton>
#include <QTreeView>

#include "core/analysis/health/findings_text.h"
#include "core/analysis/targets/target.h"
#include "ui/problems/problems_model.h"
#include "ui/problems/target_chooser.h"
#include "ui/theme/elided_label.h"
#include "ui/theme/empty_state.h"
#include "ui/theme/icons.h"
#include "ui/theme/text.h"
#include "ui/theme/theme.h"

namespace litelens::ui {
namespace {

// A longer group starts folded, so that it does not push the others out of sight.
constexpr int kMostUnfoldedOccurrences = 6;

}  // namespace

ProblemsPanel::ProblemsPanel(Document& document, QWidget* parent)
    : QWidget(parent),
      document_(document),
      model_(new ProblemsModel(document.model_ptr(), this)),
      show_gpu_(make_switch(tr("Show the &Target's Findings"), "problems/gpu")),
      show_notes_(make_switch(tr("Show &Notes"), "problems/notes")),
      copy_(new QAction(icon("copy"), tr("&Copy Problems"), this)),
      empty_(new EmptyState({}, {}, this)),
      pages_(new QStackedLayout) {
  show_gpu_->setIconText(tr("Target"));
  show_notes_->setIconText(tr("Notes"));
  copy_->setShortcut(QKeySequence::Copy);
  copy_->setShortcutContext(Qt::WidgetWithChildrenShortcut);
  addAction(copy_);

  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addWidget(make_bar());
  layout->addLayout(pages_, 1);
  pages_->addWidget(make_list());
  pages_->addWidget(empty_);

  connect(copy_, &QAction::triggered, this, &ProblemsPanel::copy_findings);
  connect(filter_, &QLineEdit::textChanged, this, &ProblemsPanel::refresh);
  connect(&document, &Document::findings_changed, this, &ProblemsPanel::refresh);
  refresh();
}

QAction* ProblemsPanel::make_switch(const QString& text, const QString& setting) {
  auto* action = new QAction(text, this);
  action->setCheckable(true);
  action->setChecked(QSettings().value(setting, true).toBool());
  connect(action, &QAction::toggled, this, [this, setting](bool on) {
    QSettings().setValue(setting, on);
    refresh();
  });
  return action;
}

QWidget* ProblemsPanel::make_bar() {
  auto* bar = new QWidget(this);
  set_role(bar, "bar");
  filter_ = new QLineEdit(bar);
  filter_->setPlaceholderText(tr("Filter"));
  filter_->setAccessibleName(tr("Filter problems"));
  filter_->setClearButtonEnabled(true);
  filter_->setFixedWidth(120);
  summary_ = headline_label(bar);
  summary_->setObjectName("summary");
  auto* row = new QHBoxLayout(bar);
  row->setContentsMargins(10, 4, 8, 4);
  row->addWidget(summary_, 1);
  row->addWidget(new TargetChooser(document_, bar));
  row->addWidget(filter_);
  for (QAction* action : menu_actions()) {
    auto* button = new QToolButton(bar);
    button->setDefaultAction(action);
    button->setAccessibleName(action->toolTip());
    row->addWidget(button);
  }
  return bar;
}

QWidget* ProblemsPanel::make_list() {
  auto* page = new QWidget(this);
  view_ = new QTreeView(page);
  view_->setAccessibleName(tr("Problems"));
  view_->setModel(model_);
  view_->setUniformRowHeights(true);
  view_->setAllColumnsShowFocus(true);
  view_->setFrameShape(QFrame::NoFrame);
  view_->setHeaderHidden(true);
  view_->viewport()->installEventFilter(this);
  auto* layout = new QVBoxLayout(page);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addWidget(view_, 1);
  layout->addWidget(make_advice(page));

  connect(view_->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
          [this](const QModelIndex& index) {
            show_advice();
            // Taking the focus makes the first row current, but not selected.
            if (!refreshing_ && view_->selectionModel()->isSelected(index)) jump_to(index, false);
          });
  connect(view_, &QTreeView::pressed, this,
          [this](const QModelIndex& index) { jump_to(index, false); });
  connect(view_, &QTreeView::activated, this,
          [this](const QModelIndex& index) { jump_to(index, true); });
  const auto remember = [this](const QModelIndex& index) {
    if (!refreshing_) expanded_[index.data().toString()] = view_->isExpanded(index);
  };
  connect(view_, &QTreeView::expanded, this, remember);
  connect(view_, &QTreeView::collapsed, this, remember);
  return page;
}

QWidget* ProblemsPanel::make_advice(QWidget* page) {
  auto* strip = new QWidget(page);
  set_role(strip, "notice");
  advice_ = plain_label({}, strip);
  advice_->setObjectName("advice");
  advice_->setAccessibleName(tr("Advice"));
  advice_->setWordWrap(true);
  advice_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  advice_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  fix_ = new QPushButton(tr("Fi&x…"), strip);
  fix_->setObjectName("fix");
  fix_->setToolTip(tr("Writes a mended copy of the model (Alt+X)"));
  set_role(fix_, "primary");
  auto* row = new QHBoxLayout(strip);
  row->setContentsMargins(10, 5, 10, 5);
  row->addWidget(advice_, 1);
  row->addWidget(fix_);
  connect(fix_, &QPushButton::clicked, this, [this] {
    const Finding* finding = model_->finding_at(view_->currentIndex());
    if (finding == nullptr || !finding->fix) return;
    emit document_.edit_requested(document_.model_ptr(), *finding->fix);
  });
  return strip;
}

bool ProblemsPanel::eventFilter(QObject* watched, QEvent* event) {
  if (event->type() == QEvent::Resize) {
    view_->setColumnWidth(ProblemsModel::kWhere,
                          std::min(view_->viewport()->width() * 9 / 20, 520));
    span_long_rows();
  }
  return QWidget::eventFilter(watched, event);
}

// A title that does not fit, or a sentence about no place, takes the second column too.
void ProblemsPanel::span_long_rows() {
  const int room = view_->columnWidth(ProblemsModel::kWhere) - 2 * view_->indentation() - 10;
  for (int row = 0; row < model_->rowCount(); ++row) {
    const QModelIndex group = model_->index(row, ProblemsModel::kWhere);
    const QFontMetrics bold(group.data(Qt::FontRole).value<QFont>().resolve(view_->font()));
    view_->setFirstColumnSpanned(row, {}, bold.horizontalAdvance(group.data().toString()) > room);
    for (int child = 0; child < model_->rowCount(group); ++child) {
      const QModelIndex what = model_->index(child, ProblemsModel::kWhat, group);
      const Place& place = model_->occurrence_at(what)->place;
      if (place.op != kNone || place.tensor != kNone) continue;
      view_->setFirstColumnSpanned(child, group, what.data().toString().isEmpty());
    }
  }
}

void ProblemsPanel::refresh() {
  const QScopedValueRollback guard(refreshing_, true);
  const QModelIndex current = view_->currentIndex().siblingAtColumn(0);
  const bool was_occurrence = current.parent().isValid();
  const QString current_title = (was_occurrence ? current.parent() : current).data().toString();

  model_->show_findings(document_.findings(),
                        {filter_->text(), show_gpu_->isChecked(), show_notes_->isChecked()});
  for (int row = 0; row < model_->rowCount(); ++row) {
    const QModelIndex group = model_->index(row, 0);
    const QString title = group.data().toString();
    view_->setExpanded(group,
                       expanded_.value(title, model_->rowCount(group) <= kMostUnfoldedOccurrences));
    if (title != current_title) continue;
    view_->setCurrentIndex(was_occurrence ? model_->index(current.row(), 0, group) : group);
  }
  span_long_rows();
  const Findings& findings = *document_.findings();
  QString summary =
      document_.checks_done() ? qtext(findings_summary(findings)) + "." : tr("Checking…");
  if (const auto& verdict = document_.verdict(); verdict && show_gpu_->isChecked()) {
    summary += " " + qtext(verdict->subgraphs[0].headline);
  }
  summary_->setText(summary);
  summary_->setToolTip(plain_tooltip(qtext(document_.target().caveat)));
  copy_->setEnabled(model_->rowCount() > 0);
  pages_->setCurrentIndex(model_->rowCount() > 0 ? 0 : 1);
  show_emptiness();
  show_advice();
}

void ProblemsPanel::show_emptiness() {
  if (!document_.findings()->empty()) {
    empty_->set_text(tr("Nothing matches"), tr("Clear the filter, or switch on Target and Notes."));
  } else if (document_.checks_done()) {
    empty_->set_text(tr("No problems found"),
                     tr("Profile a dataset to check the activations too."));
  } else {
    empty_->set_text(tr("Checking the model…"), {});
  }
}

void ProblemsPanel::show_advice() {
  const QModelIndex current = view_->currentIndex();
  const Finding* finding = model_->finding_at(current);
  advice_->parentWidget()->setVisible(finding != nullptr);
  if (finding == nullptr) return;
  fix_->setVisible(finding->fix.has_value());
  QString advice = qtext(advice_without_command(document_.model(), *finding));
  // The row's own sentence comes first if the row cuts it short.
  if (current.parent().isValid()) {
    const QString detail = qtext(model_->occurrence_at(current)->detail);
    const int room = view_->isFirstColumnSpanned(current.row(), current.parent())
                         ? view_->viewport()->width() - 2 * view_->indentation()
                         : view_->columnWidth(ProblemsModel::kWhat);
    if (fontMetrics().horizontalAdvance(detail) >= room - 16) advice.prepend(detail + "\n");
  }
  advice_->setText(advice);
  advice_->setToolTip(finding->fix ? plain_tooltip(qtext(finding->advice)) : QString());
}

void ProblemsPanel::jump_to(const QModelIndex& index, bool prefer_tensor) {
  const Occurrence* occurrence = model_->occurrence_at(index);
  if (occurrence == nullptr) return;
  const Place place = occurrence->place;
  if (place.tensor != kNone && (prefer_tensor || place.op == kNone)) {
    document_.select(place.subgraph, {.tensor = place.tensor});
  } else if (place.op != kNone) {
    document_.select(place.subgraph, {.op = place.op});
  } else if (index.parent().isValid() && place.subgraph != document_.subgraph()) {
    document_.set_subgraph(place.subgraph);
  }
}

void ProblemsPanel::copy_findings() {
  std::string text;
  for (int row = 0; row < model_->rowCount(); ++row) {
    const Finding& finding = *model_->finding_at(model_->index(row, 0));
    text += finding_text(document_.model(), finding, finding.occurrences.size()) + "\n";
  }
  QApplication::clipboard()->setText(QString::fromStdString(text));
  document_.announce(tr("Copied the problems"));
}

}  // namespace litelens::ui
