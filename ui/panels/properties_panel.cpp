#include "ui/panels/properties_panel.h"

#include <QAction>
#include <QClipboard>
#include <QGridLayout>
#include <QGuiApplication>
#include <QLabel>
#include <QLineEdit>
#include <QRegularExpressionValidator>
#include <QTimer>
#include <QToolButton>
#include <algorithm>

#include "core/base/text.h"
#include "ui/panels/sheet_view.h"
#include "ui/panels/sheets.h"
#include "ui/theme/elided_label.h"
#include "ui/theme/icons.h"
#include "ui/theme/text.h"

namespace litelens::ui {

PropertiesPanel::PropertiesPanel(Document& document, QWidget* parent)
    : QWidget(parent),
      document_(document),
      overview_job_(document.jobs()),
      title_(name_label({}, this, "title")),
      subtitle_(name_label({}, this, "muted")),
      to_overview_(new QToolButton(this)),
      view_(new SheetView(this)),
      buffer_bar_(new QWidget(this)),
      buffer_size_(new QLineEdit(buffer_bar_)),
      pause_(new QTimer(this)) {
  to_overview_->setText(tr("Overview"));
  to_overview_->setIcon(icon("chevron-left"));
  to_overview_->setIconSize({12, 12});
  to_overview_->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  view_->setAccessibleName(tr("Properties"));
  buffer_size_->setObjectName("buffer_size");
  buffer_size_->setAccessibleName(tr("Buffer size in bytes"));
  buffer_size_->setPlaceholderText(tr("Size mismatch? Type your buffer's bytes"));
  buffer_size_->setValidator(
      new QRegularExpressionValidator(QRegularExpression("[0-9,_ ]{0,19}"), buffer_size_));
  setFocusProxy(view_);

  auto* header = new QGridLayout;
  header->setContentsMargins(12, 9, 8, 4);
  header->setVerticalSpacing(1);
  header->addWidget(title_, 0, 0);
  header->addWidget(subtitle_, 1, 0);
  header->addWidget(to_overview_, 0, 1, 2, 1, Qt::AlignTop);
  auto* footer = new QHBoxLayout(buffer_bar_);
  footer->setContentsMargins(10, 6, 10, 8);
  footer->addWidget(buffer_size_);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addLayout(header);
  layout->addWidget(view_);
  layout->addWidget(buffer_bar_);

  view_->addAction(addAction(tr("Copy &All as Text"), this, [this] {
    QGuiApplication::clipboard()->setText(title_->text() + '\n' + subtitle_->text() + '\n' +
                                          view_->all_text());
  }));

  // Numbers that change faster than this cannot be read.
  pause_->setInterval(250);
  pause_->setSingleShot(true);
  connect(pause_, &QTimer::timeout, this, &PropertiesPanel::refresh);
  connect(to_overview_, &QToolButton::clicked, &document, &Document::clear_selection);
  connect(view_, &SheetView::link_followed, this, &PropertiesPanel::follow);
  connect(buffer_size_, &QLineEdit::textChanged, this, [this] {
    view_->scrollToTop();
    refresh();
  });
  connect(&document, &Document::subgraph_changed, this, &PropertiesPanel::load_overview);
  connect(&document, &Document::selection_changed, this, [this] {
    view_->clearSelection();
    view_->scrollToTop();
    refresh();
  });
  connect(&document, &Document::shapes_changed, this, &PropertiesPanel::refresh);
  connect(&document, &Document::verdict_changed, this, &PropertiesPanel::refresh);
  for (const auto signal : {&Document::profile_changed, &Document::findings_changed,
                            &Document::operator_errors_changed}) {
    connect(&document, signal, this, &PropertiesPanel::refresh_soon);
  }
  load_overview();
}

void PropertiesPanel::load_overview() {
  overview_ = {};
  const auto show = [this](Sheet sheet) {
    overview_ = std::move(sheet);
    refresh();
  };
  overview_job_.start(
      {},
      [model = document_.model_ptr(), subgraph = document_.subgraph()](const JobContext&) {
        return overview_sheet(*model, subgraph);
      },
      show,
      [show](const QString& why) {
        show({.sections = {{tr("No overview"), {{.text = why, .tone = Tone::Error}}}}});
      });
}

Sheet PropertiesPanel::current_sheet() const {
  const Selection& selection = document_.selection();
  if (selection.op != kNone) return operator_sheet(document_, selection.op);
  if (selection.tensor != kNone) return tensor_sheet(document_, selection.tensor);
  const Subgraph& graph = document_.graph();
  bool typed = false;
  const auto bytes = buffer_size_->text().remove(',').remove('_').remove(' ').toULongLong(&typed);
  if (typed) return buffer_size_sheet(document_, bytes);

  Sheet sheet = overview_;
  sheet.title = document_.name();
  sheet.subtitle = qtext(counted(graph.operators.size(), "operator") + "  ·  " +
                         counted(graph.tensors.size(), "tensor") + "  ·  " +
                         human_bytes(document_.model().source.bytes.view.size()));
  if (document_.model().subgraphs.size() > 1) {
    sheet.subtitle.prepend(tr("Subgraph %1  ·  ").arg(document_.subgraph()));
  }
  if (SheetSection verdict = target_summary_section(document_);
      is_complete() && !verdict.rows.empty()) {
    // After what the model takes and gives, and before its statistics.
    const auto last_port = std::find_if(
        sheet.sections.rbegin(), sheet.sections.rend(), [](const SheetSection& section) {
          return section.rows.front().link.kind == SheetLink::Kind::Tensor;
        });
    sheet.sections.insert(last_port.base(), std::move(verdict));
  }
  return sheet;
}

void PropertiesPanel::refresh() {
  pause_->stop();
  if (!isVisible()) return;
  Sheet sheet = current_sheet();
  title_->setText(sheet.title);
  subtitle_->setText(sheet.subtitle);
  view_->set_sections(std::move(sheet.sections));
  to_overview_->setVisible(!document_.selection().empty());
  buffer_bar_->setVisible(document_.selection().empty());
}

void PropertiesPanel::refresh_soon() {
  if (!document_.selection().empty() && !pause_->isActive()) pause_->start();
}

void PropertiesPanel::showEvent(QShowEvent* event) {
  QWidget::showEvent(event);
  refresh();
}

void PropertiesPanel::ask_for_buffer_size() {
  document_.clear_selection();
  buffer_size_->setFocus();
  buffer_size_->selectAll();
}

void PropertiesPanel::follow(SheetLink link) {
  switch (link.kind) {
    case SheetLink::Kind::Operator:
      document_.select_operator(link.index);
      break;
    case SheetLink::Kind::Tensor:
      document_.select_tensor(link.index);
      break;
    case SheetLink::Kind::Subgraph:
      document_.set_subgraph(link.index);
      break;
    case SheetLink::Kind::PackedFile:
      emit packed_file_requested(link.index);
      break;
    case SheetLink::Kind::None:
      break;
  }
}

}  // namespace litelens::ui
