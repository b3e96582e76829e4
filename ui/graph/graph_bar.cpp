#include "ui/graph/graph_bar.h"

#include <QAbstractItemView>
#include <QComboBox>
#include <QHBoxLayout>
#include <QLabel>
#include <QStandardItemModel>
#include <QStylePainter>
#include <QToolButton>

#include "core/base/text.h"
#include "ui/theme/icons.h"
#include "ui/theme/text.h"
#include "ui/theme/theme.h"

namespace litelens::ui {
namespace {

QToolButton* graph_bar_button(const char* name, const QString& text, const QString& tip) {
  auto* button = new QToolButton;
  button->setObjectName(name);
  button->setText(text);
  button->setToolTip(tip);
  button->setAccessibleName(tip.section(" (", 0, 0));
  button->setFocusPolicy(Qt::TabFocus);
  return button;
}

// A plain QComboBox cuts a long text off in mid-letter.
class ElidingComboBox : public QComboBox {
 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    QStyleOptionComboBox option;
    initStyleOption(&option);
    const QRect field =
        style()->subControlRect(QStyle::CC_ComboBox, &option, QStyle::SC_ComboBoxEditField, this);
    option.currentText =
        fontMetrics().elidedText(option.currentText, Qt::ElideRight, field.width());
    QStylePainter painter(this);
    painter.setPen(palette().color(QPalette::Text));
    painter.drawComplexControl(QStyle::CC_ComboBox, option);
    painter.drawControl(QStyle::CE_ComboBoxLabel, option);
  }
};

QComboBox* graph_bar_choice(const char* name, const QString& title, int characters) {
  auto* choice = new ElidingComboBox;
  choice->setObjectName(name);
  choice->setAccessibleName(title);
  choice->setToolTip(title);
  choice->setFocusPolicy(Qt::TabFocus);
  choice->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  choice->setMinimumContentsLength(characters);
  choice->setMinimumWidth(70);
  choice->setMaxVisibleItems(20);
  return choice;
}

// A subgraph goes by its signatures' keys, since that is what an app calls.
QStringList subgraph_choices(const Model& model) {
  std::vector<std::string> keys(model.subgraphs.size());
  for (const Signature& signature : model.signatures) {
    std::string& text = keys[signature.subgraph];
    text += (text.empty() ? "" : ", ") + signature.key;
  }
  QStringList choices;
  for (int subgraph = 0; subgraph < std::ssize(keys); ++subgraph) {
    std::string name = subgraph_title(model, subgraph);
    // A loop's body is named by its whole scope, and the closed list shows only the first words.
    if (const std::size_t slash = name.rfind('/'); slash < name.size() - 1) {
      name = fmt::format("{} in {}", name.substr(slash + 1),
                         shortened_name(name.substr(0, slash), 48));
    }
    if (!keys[subgraph].empty()) {
      name = keys[subgraph] == name ? fmt::format("{} (signature)", name)
                                    : fmt::format("{} (signature of {})", keys[subgraph], name);
    }
    choices << qtext(fmt::format("{}  {}  ·  {}", subgraph, shortened_name(name, 120),
                                 counted(model.subgraphs[subgraph].operators.size(), "operator")));
  }
  return choices;
}

QString zoom_text(double zoom) {
  return (zoom >= 0.01 ? QString::number(qRound(zoom * 100)) : number_text(zoom * 100, 1)) + "%";
}

}  // namespace

GraphBar::GraphBar(Document& document, GraphView& view, Navigator& navigator, Annotator& annotator,
                   QWidget* find_field, QWidget* parent)
    : QWidget(parent),
      document_(document),
      navigator_(navigator),
      annotator_(annotator),
      back_(graph_bar_button("graph_back", {}, tr("Back (Backspace)"))),
      forward_(graph_bar_button("graph_forward", {}, tr("Forward (Alt+Right)"))),
      scopes_(graph_bar_button("graph_scopes", tr("Scopes"), tr("Group by name scope (Ctrl+L)"))),
      subgraphs_(graph_bar_choice("graph_subgraph", tr("Subgraph or signature"), 18)),
      color_label_(plain_label(tr("Colour"), this, "muted")),
      colors_(graph_bar_choice("graph_color_by", tr("Colour by"), 11)) {
  set_role(this, "bar");
  back_->setIcon(icon("chevron-left"));
  forward_->setIcon(icon("chevron-right"));
  scopes_->setCheckable(true);
  for (int by = 0; by < kColorByCount; ++by) {
    colors_->addItem(color_by_title(static_cast<ColorBy>(by)));
    const Unavailable why = why_no_coloring(document.model(), static_cast<ColorBy>(by));
    if (why.reason.empty()) continue;
    QStandardItem* item = static_cast<QStandardItemModel*>(colors_->model())->item(by);
    item->setEnabled(false);
    item->setToolTip(plain_tooltip(qlines(why.text())));
  }
  const QStringList choices = subgraph_choices(document.model());
  subgraphs_->addItems(choices);
  auto* zoom_out = graph_bar_button("graph_zoom_out", "−", tr("Zoom out (Shift+Down)"));
  auto* actual = graph_bar_button("graph_actual_size", "100%", tr("Actual size (Shift+Backspace)"));
  auto* zoom_in = graph_bar_button("graph_zoom_in", "+", tr("Zoom in (Shift+Up)"));
  auto* fit = graph_bar_button("graph_fit", tr("Fit"), tr("Fit to window (Ctrl+9)"));
  actual->setFixedWidth(fontMetrics().horizontalAdvance("0.05%") + 16);
  find_field->setMinimumWidth(80);
  find_field->setMaximumWidth(260);

  auto* row = new QHBoxLayout(this);
  row->setContentsMargins(6, 4, 6, 5);
  row->setSpacing(2);
  row->addWidget(back_);
  row->addWidget(forward_);
  row->addSpacing(4);
  row->addWidget(find_field, 100);
  row->addSpacing(4);
  row->addWidget(subgraphs_);
  row->addStretch(1);
  row->addWidget(scopes_);
  row->addSpacing(6);
  row->addWidget(color_label_);
  row->addSpacing(3);
  row->addWidget(colors_);
  row->addSpacing(4);
  for (QToolButton* button : {zoom_out, actual, zoom_in, fit}) row->addWidget(button);
  if (choices.size() < 2) {
    subgraphs_->hide();
  } else {
    const QString longest = std::ranges::max(choices, {}, &QString::size);
    subgraphs_->view()->setMinimumWidth(fontMetrics().horizontalAdvance(longest) + 40);
  }

  connect(back_, &QToolButton::clicked, &navigator, &Navigator::go_back);
  connect(forward_, &QToolButton::clicked, &navigator, &Navigator::go_forward);
  connect(scopes_, &QToolButton::clicked, &navigator, &Navigator::set_grouped);
  connect(subgraphs_, &QComboBox::activated, &document, &Document::set_subgraph);
  connect(colors_, &QComboBox::activated, this,
          [this](int by) { annotator_.set_color_by(static_cast<ColorBy>(by)); });
  connect(zoom_out, &QToolButton::clicked, &view, [&view] { view.zoom_by_steps(-1); });
  connect(actual, &QToolButton::clicked, &view, [&view] { view.set_zoom(1); });
  connect(zoom_in, &QToolButton::clicked, &view, [&view] { view.zoom_by_steps(1); });
  connect(fit, &QToolButton::clicked, &view, &GraphView::fit);
  connect(&view, &GraphView::camera_changed, actual,
          [&view, actual] { actual->setText(zoom_text(view.camera().zoom())); });
  connect(&navigator, &Navigator::changed, this, &GraphBar::show_state);
  connect(&annotator, &Annotator::changed, this, &GraphBar::show_state);
  show_state();
}

void GraphBar::choose_subgraph() { subgraphs_->showPopup(); }

void GraphBar::resizeEvent(QResizeEvent* /*event*/) {
  constexpr int kRoomForLabel = 760;
  color_label_->setVisible(width() >= kRoomForLabel);
}

void GraphBar::show_state() {
  back_->setEnabled(navigator_.can_go_back());
  forward_->setEnabled(navigator_.can_go_forward());
  scopes_->setChecked(navigator_.is_grouped());
  subgraphs_->setCurrentIndex(document_.subgraph());
  colors_->setCurrentIndex(static_cast<int>(annotator_.color_by()));
}

}  // namespace litelens::ui
