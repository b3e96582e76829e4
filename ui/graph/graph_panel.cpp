#include "ui/graph/graph_panel.h"

#include <QApplication>
#include <QBoxLayout>
#include <QClipboard>
#include <QLabel>
#include <QMenu>
#include <QPointer>
#include <QPushButton>
#include <QTimer>
#include <utility>

#include "ui/graph/find_field.h"
#include "ui/graph/graph_bar.h"
#include "ui/graph/overview_strip.h"
#include "ui/graph/picture_export.h"
#include "ui/theme/empty_state.h"
#include "ui/theme/prompts.h"
#include "ui/theme/text.h"
#include "ui/theme/theme.h"

namespace litelens::ui {
namespace {

constexpr int kStripThickness = 72;
constexpr int kLayoutPatienceMs = 200;

// Says what is traced, and how to end it.
QWidget* make_trace_notice(Annotator& annotator, QWidget* parent) {
  auto* notice = new QWidget(parent);
  set_role(notice, "notice");
  QLabel* label = plain_label({}, notice);
  label->setObjectName("graph_trace");
  label->setMinimumWidth(1);
  auto* clear = new QPushButton(QObject::tr("Show All"), notice);
  set_role(clear, "small");
  auto* row = new QHBoxLayout(notice);
  row->setContentsMargins(10, 3, 6, 4);
  row->addWidget(label, 1);
  row->addWidget(clear);
  notice->hide();
  QObject::connect(clear, &QPushButton::clicked, &annotator, &Annotator::clear_trace);
  QObject::connect(&annotator, &Annotator::changed, notice, [&annotator, notice, label] {
    label->setText(annotator.trace_summary());
    notice->setVisible(!annotator.trace_summary().isEmpty());
  });
  return notice;
}

GraphPicture picture_of(const GraphView& view) {
  require(view.scene() != nullptr,
          "the graph has not been laid out, so there is nothing to export");
  return {view.scene(), view.marks(), view.graph_style(), view.legend()};
}

}  // namespace

// Members go in reverse order, so nothing outlives what it refers to.
struct GraphPanel::Parts {
  Parts(Document& document, const GraphOptions& options, QWidget* panel)
      : document(document),
        view(panel),
        source(document, view, options.drawing),
        navigator(document, view, source),
        annotator(document, view),
        strip(view, panel),
        find(new FindField(document, panel)),
        bar(document, view, navigator, annotator, find, panel),
        message({}, {}, &view),
        export_job(document.jobs()) {}

  Document& document;
  GraphView view;
  SceneSource source;
  Navigator navigator;
  Annotator annotator;
  OverviewStrip strip;
  FindField* find;  // The bar's child.
  GraphBar bar;
  EmptyState message;
  Job export_job;
  QTimer patience;
  QBoxLayout* canvas = nullptr;
  bool drawn = false;
};

GraphPanel::GraphPanel(Document& document, QWidget* parent) : QWidget(parent) {
  const GraphOptions options = GraphOptions::load();
  parts_ = std::make_unique<Parts>(document, options, this);
  Parts& p = *parts_;
  setObjectName("graph_panel");
  setFocusProxy(&p.view);

  p.canvas = new QBoxLayout(QBoxLayout::LeftToRight);
  p.canvas->addWidget(&p.view, 1);
  p.canvas->addWidget(&p.strip);
  p.strip.setFixedWidth(kStripThickness);
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins({});
  column->setSpacing(0);
  column->addWidget(&p.bar);
  column->addWidget(make_trace_notice(p.annotator, this));
  column->addLayout(p.canvas, 1);

  connect_layout_state();
  connect_search();
  connect(&p.view, &GraphView::menu_requested, this, &GraphPanel::show_context_menu);
  connect(&p.view, &GraphView::escaped, this, [&p] {
    if (p.annotator.trace_summary().isEmpty()) return p.navigator.select({});
    p.annotator.clear_trace();
  });
  set_options(options);
  p.source.request();
}

GraphPanel::~GraphPanel() = default;

void GraphPanel::connect_layout_state() {
  Parts& p = *parts_;
  p.message.setObjectName("graph_message");
  p.message.setAutoFillBackground(true);
  p.message.hide();
  auto* cover = new QVBoxLayout(&p.view);
  cover->setContentsMargins({});
  cover->addWidget(&p.message);

  p.patience.setSingleShot(true);
  connect(&p.source, &SceneSource::started, this, [&p] { p.patience.start(kLayoutPatienceMs); });
  connect(&p.patience, &QTimer::timeout, this, [&p] {
    // The same graph may stay up while its new layout is made.
    if (p.view.scene() && p.view.scene()->request.subgraph == p.document.subgraph()) return;
    p.message.set_text(tr("Laying out the graph…"), {});
    p.message.show();
  });
  connect(&p.source, &SceneSource::failed, this, [this, &p](const QString& why) {
    p.patience.stop();
    p.message.set_text(tr("The graph is not drawn"), why, tr("Draw It"));
    p.message.show();
    mark_drawn();
  });
  connect(&p.message, &EmptyState::clicked, &p.source, &SceneSource::request);
  connect(&p.view, &GraphView::scene_changed, this, &GraphPanel::show_scene);
  connect(&p.view, &GraphView::painted, this, [this, &p] {
    if (p.source.is_current()) mark_drawn();
  });
}

void GraphPanel::connect_search() {
  Parts& p = *parts_;
  const auto mark_matches = [&p] {
    if (!p.view.scene()) return;
    const Scene& scene = *p.view.scene();
    std::vector<int> nodes;
    for (const SearchMatch& match : p.find->matches()) {
      if (match.subgraph != scene.request.subgraph || match.op == kNone) continue;
      nodes.push_back(scene.visible.node_of_operator[match.op]);
    }
    p.strip.set_matches(std::move(nodes));
  };
  connect(p.find, &FindField::matches_changed, this, mark_matches);
  connect(&p.view, &GraphView::scene_changed, this, mark_matches);
  connect(p.find, &FindField::chosen, this, [&p](const SearchMatch& match, bool continued) {
    p.navigator.jump(match.subgraph, {match.op, match.tensor}, continued);
  });
  connect(p.find, &FindField::covered, &p.view, &GraphView::set_covered_width);
  connect(p.find, &FindField::finished, &p.view, qOverload<>(&QWidget::setFocus));
}

void GraphPanel::show_scene() {
  Parts& p = *parts_;
  const Scene& scene = *p.view.scene();
  p.patience.stop();
  p.message.setVisible(scene.node_count() == 0);
  if (scene.node_count() == 0) {
    p.message.set_text(tr("This subgraph is empty"), tr("It has no operators, inputs or outputs."));
    mark_drawn();
  }
  const bool sideways = scene.horizontal();
  p.canvas->setDirection(sideways ? QBoxLayout::TopToBottom : QBoxLayout::LeftToRight);
  p.strip.setMinimumSize(sideways ? 0 : kStripThickness, sideways ? kStripThickness * 3 / 4 : 0);
  p.strip.setMaximumSize(sideways ? QWIDGETSIZE_MAX : p.strip.minimumWidth(),
                         sideways ? p.strip.minimumHeight() : QWIDGETSIZE_MAX);
}

void GraphPanel::mark_drawn() {
  if (std::exchange(parts_->drawn, true)) return;
  // Not from inside a paint event, where nobody could take a screenshot.
  QMetaObject::invokeMethod(this, &GraphPanel::drawn, Qt::QueuedConnection);
}

bool GraphPanel::is_drawn() const { return parts_->drawn; }
Document& GraphPanel::document() const { return parts_->document; }
GraphView& GraphPanel::view() const { return parts_->view; }
Navigator& GraphPanel::navigator() const { return parts_->navigator; }
Annotator& GraphPanel::annotator() const { return parts_->annotator; }

void GraphPanel::set_options(const GraphOptions& options) {
  parts_->navigator.set_drawing(options.drawing);
  parts_->annotator.set_badges_shown(options.badges);
  parts_->view.set_wheel_zooms(options.wheel_zooms);
  parts_->strip.setVisible(options.overview);
}

void GraphPanel::find() {
  parts_->find->setFocus(Qt::ShortcutFocusReason);
  parts_->find->selectAll();
}

void GraphPanel::find_again(int direction) {
  if (parts_->find->matches().empty()) return find();
  parts_->find->step(direction);
}

void GraphPanel::choose_subgraph() { parts_->bar.choose_subgraph(); }

double GraphPanel::export_picture(const std::filesystem::path& file) const {
  document().overwrite_guard()(file);
  return write_picture(picture_of(view()), file);
}

void GraphPanel::export_with_dialog() {
  if (!view().scene()) return;
  const QPointer<GraphPanel> alive(this);
  const auto file = ask_save_path(window(), tr("Export Graph"), document().suggested_path(".png"),
                                  tr("PNG image (*.png);;SVG drawing (*.svg)"));
  // The model may have been reloaded behind the dialog.
  if (!file || !alive) return;
  parts_->export_job.start(
      tr("Exporting the graph"),
      [picture = picture_of(view()), file = *file,
       guard = document().overwrite_guard()](const JobContext& context) {
        guard(file);
        return write_picture(picture, file, context);
      },
      [this, name = from_path(file->filename())](double scale) {
        document().announce(scale >= 1 ? tr("Saved %1").arg(name)
                                       : tr("Saved %1 at %2% of its size; SVG keeps every detail")
                                             .arg(name, number_text(scale * 100, 2)));
      });
}

QVariantMap GraphPanel::save_view() const {
  QVariantMap saved = navigator().save();
  saved["color_by"] = static_cast<int>(annotator().color_by());
  return saved;
}

void GraphPanel::restore_view(const QVariantMap& view) {
  navigator().restore(view);
  annotator().set_color_by(
      static_cast<ColorBy>(std::clamp(view["color_by"].toInt(), 0, kColorByCount - 1)));
}

void GraphPanel::resizeEvent(QResizeEvent* /*event*/) { parts_->find->place_results(); }

void GraphPanel::show_context_menu(const Hit& hit, QPoint global) {
  Parts& p = *parts_;
  if (!p.source.is_current()) return;
  if (!hit.empty()) p.navigator.select(hit);
  const Scene& scene = *p.view.scene();
  auto* menu = new QMenu(this);
  menu->setAttribute(Qt::WA_DeleteOnClose);
  // Its entries name nodes of this scene.
  connect(&p.view, &GraphView::scene_changed, menu, &QMenu::close);

  const auto add_activation = [&](int node) {
    if (!p.navigator.can_activate(node)) return;
    const NodeKind kind = scene.node(node).kind;
    const QString title = without_mnemonics(qtext(node_text(scene, node).title));
    menu->addAction(kind == NodeKind::Operator    ? tr("Open Subgraph")
                    : kind == NodeKind::OpenScope ? tr("Collapse %1").arg(title)
                                                  : tr("Expand %1").arg(title),
                    this, [&p, node] { p.navigator.activate(node); });
  };
  add_activation(hit.node);
  if (hit.frame != hit.node) add_activation(hit.frame);
  const auto [op, tensor] = p.document.selection();
  if (!hit.empty() && (op != kNone || tensor != kNone)) {
    menu->addAction(tr("Trace Ancestors"), this,
                    [&p] { p.annotator.trace(TraceDirection::Ancestors); });
    menu->addAction(tr("Trace Descendants"), this,
                    [&p] { p.annotator.trace(TraceDirection::Descendants); });
    const QString name = qtext(op != kNone ? operator_label(scene.graph(), op)
                                           : std::string_view(scene.graph().tensors[tensor].name));
    menu->addAction(tr("Copy Name"), this, [name] { QApplication::clipboard()->setText(name); });
  }
  menu->addSeparator();
  menu->addAction(tr("Fit to Window"), &p.view, &GraphView::fit);
  menu->popup(global);
}

}  // namespace litelens::ui
