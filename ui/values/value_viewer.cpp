#include "ui/values/value_viewer.h"

#include <fmt/format.h>

#include <QActionGroup>
#include <QBoxLayout>
#include <QLineEdit>
#include <QStackedLayout>

#include "ui/plots/pictures.h"
#include "ui/theme/text.h"
#include "ui/theme/theme.h"
#include "ui/values/controls.h"
#include "ui/values/heat_map.h"
#include "ui/values/slice_controls.h"
#include "ui/values/value_grid.h"

namespace litelens::ui {

ValueViewer::ValueViewer(Document& document, QLayout& strip, QWidget* sample_controls)
    : document_(document),
      grid_(new ValueGrid),
      heat_map_(new HeatMap(document.jobs())),
      pages_(new QStackedLayout),
      index_(new QLineEdit),
      value_(new ElidedLabel(100, nullptr)),
      views_(new QActionGroup(this)),
      tint_job_(document.jobs()),
      search_job_(document.jobs()) {
  create_actions();
  tint_button_ = action_buttons({tint_action_});
  view_buttons_ = action_buttons(views_->actions());
  reading_buttons_ = action_buttons(reading_actions(document));
  for (QWidget* group : {view_buttons_, reading_buttons_, sample_controls}) strip.addWidget(group);
  slice_ = new SliceControls(strip, this);

  index_->setAccessibleName(tr("Go to index"));
  index_->setToolTip(tr("Type a number for each axis, or one row-major index, and press Enter"));
  value_->setAccessibleName(tr("Current value"));
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addLayout(pages_, 1);
  layout->addWidget(status_strip({index_, value_, tint_button_}));
  pages_->addWidget(grid_);
  pages_->addWidget(heat_map_);

  connect(slice_, &SliceControls::changed, this, &ValueViewer::show_view);
  connect(index_, &QLineEdit::returnPressed, this, &ValueViewer::go_to_typed_index);
  connect(grid_, &ValueGrid::current_changed, this, &ValueViewer::show_current);
  connect(grid_, &ValueGrid::message, &document, &Document::announce);
  connect(heat_map_, &HeatMap::value_chosen, this, &ValueViewer::go_to);
  connect(heat_map_, &HeatMap::value_opened, this, [this](qint64 index) {
    grid_action_->trigger();
    go_to(index);
  });
  connect(stored_reading_action(document), &QAction::toggled, this, &ValueViewer::show_reading);
  clear();
}

QAction* ValueViewer::add_action(const QString& text, const QKeySequence& shortcut,
                                 std::function<void()> run) {
  auto* action = new QAction(text, this);
  action->setShortcut(shortcut);
  action->setShortcutContext(Qt::WidgetWithChildrenShortcut);
  connect(action, &QAction::triggered, this, std::move(run));
  return action;
}

void ValueViewer::create_actions() {
  const auto add_view = [this](const QString& text, const QString& label, const QString& tip) {
    QAction* action = with_button_text(views_->addAction(text), label, tip);
    action->setCheckable(true);
    return action;
  };
  grid_action_ = add_view(tr("&Grid"), tr("Grid"), tr("The slice as numbers"));
  heat_action_ = add_view(tr("&Heat Map"), tr("Heat map"), tr("The slice as a picture"));
  tiles_action_ = add_view(tr("&Tiles"), tr("Tiles"), tr("Every filter or channel side by side"));
  wanted_view_ = grid_action_;
  connect(views_, &QActionGroup::triggered, this, [this](QAction* view) {
    wanted_view_ = view;
    show_view();
  });
  tint_action_ = add_action(tr("T&int Cells by Value"), {}, [this] { show_reading(); });
  with_button_text(tint_action_, tr("Tint"), tr("Tint the grid's cells by value"));
  remember_checked(tint_action_, "values/tint", true);

  moves_ = {add_action(tr("Go to Inde&x…"), Qt::CTRL | Qt::Key_G,
                       [this] {
                         index_->setFocus();
                         index_->selectAll();
                       }),
            add_action(tr("&Next Slice"), Qt::Key_BracketRight, [this] { slice_->step(1); }),
            add_action(tr("&Previous Slice"), Qt::Key_BracketLeft, [this] { slice_->step(-1); })};
  moves_.front()->setShortcutContext(Qt::WindowShortcut);
  addActions(moves_);
  copy_action_ = add_action(tr("&Copy"), QKeySequence::Copy, [this] { grid_->copy(); });
  select_all_action_ =
      add_action(tr("Select &All"), QKeySequence::SelectAll, [this] { grid_->select_all(); });
  reset_zoom_action_ = add_action(tr("Reset &Zoom"), {}, [this] { heat_map_->reset_zoom(); });
  save_action_ = add_action(tr("&Save Picture…"), {}, [this] { save_picture(); });
  grid_->addActions({copy_action_, select_all_action_, tint_action_});
  heat_map_->addActions({reset_zoom_action_, save_action_});
  grid_->setContextMenuPolicy(Qt::ActionsContextMenu);
  heat_map_->setContextMenuPolicy(Qt::ActionsContextMenu);
}

QList<QAction*> ValueViewer::menu_actions() const {
  return views_->actions() + reading_actions(document_) + moves_ + grid_->actions() +
         heat_map_->actions();
}

void ValueViewer::clear() {
  shown_.reset();
  search_job_.cancel();
  tint_job_.cancel();
  grid_->clear();
  heat_map_->clear();
  slice_->set_shown(false);
  view_buttons_->hide();
  reading_buttons_->hide();
  for (QAction* action : views_->actions() + moves_ + grid_->actions() + heat_map_->actions()) {
    action->setEnabled(false);
  }
}

void ValueViewer::show_values(ShownValues values, int tensor, bool is_activation) {
  search_job_.cancel();
  const Shape& shape = values.values.shape();
  if (std::exchange(is_activation_, is_activation) != is_activation ||
      shape != slice_->slice().shape()) {
    slice_->set_slice(Slice(shape, is_activation));
  }
  const bool numeric = values.values.type() != Type::String;
  grid_action_->setEnabled(true);
  heat_action_->setEnabled(numeric);
  tiles_action_->setEnabled(numeric && has_tiles(shape));
  view_buttons_->show();
  const auto longest = coordinates_text(shape, values.values.size() - 1).size();
  const int digit = fontMetrics().horizontalAdvance('0');
  index_->setFixedWidth(std::clamp(static_cast<int>(longest) * digit + 8, 64, 240));
  index_->setVisible(!shape.empty());
  reading_buttons_->setVisible(values.values.is_quantized());
  shown_ = std::move(values);
  tensor_ = tensor;
  show_reading();
  if (!restored_.isEmpty()) restore_view(std::exchange(restored_, {}));
}

void ValueViewer::show_reading() {
  if (!shown_) return;
  shown_->reading = stored_reading_action(document_)->isChecked() ? Reading::Stored : Reading::Real;
  show_view();
  constexpr std::int64_t kInstantValues = 65'536;
  const auto measure = [shown = *shown_](const Progress& progress) {
    return shown.finite_range(0, shown.values.size(), progress);
  };
  tint_job_.cancel();
  grid_->set_tint(std::nullopt);
  if (!tint_action_->isChecked()) return;
  if (shown_->values.size() <= kInstantValues) {
    grid_->set_tint(measure({}));
  } else {
    tint_job_.start({}, measure, [this](Interval range) { grid_->set_tint(range); });
  }
}

QAction* ValueViewer::effective_view() const {
  if (wanted_view_->isEnabled()) return wanted_view_;
  return heat_action_->isEnabled() ? heat_action_ : grid_action_;
}

void ValueViewer::show_view() {
  if (!shown_) return;
  QAction* view = effective_view();
  view->setChecked(true);
  const bool grid = view == grid_action_;
  const bool tiles = view == tiles_action_;
  for (QAction* action : grid_->actions()) action->setEnabled(grid);
  for (QAction* action : heat_map_->actions()) action->setEnabled(!grid);
  for (QAction* action : moves_) action->setEnabled(true);
  slice_->set_shown(!tiles);
  tint_button_->setVisible(grid);
  grid_->show_values(*shown_, slice_->slice());
  if (grid) {
    heat_map_->clear();
  } else {
    const double aspect = std::max(width() - 80.0, 1.0) / std::max(height() - 40, 40);
    heat_map_->show_values(
        *shown_, tiles ? tile_map(shown_->values.shape(), aspect) : slice_map(slice_->slice()));
  }
  pages_->setCurrentIndex(grid ? 0 : 1);
  setFocusProxy(pages_->currentWidget());
}

void ValueViewer::show_current() {
  if (!shown_) return;
  const std::int64_t index = slice_->slice().index_of(grid_->current());
  index_->setText(coordinates_text(shown_->values.shape(), index));
  value_->setText(shown_->explanation(index));
  if (value_->property("role") == "error") set_role(value_, "");
  grid_->setAccessibleDescription('[' + index_->text() + "] " + value_->text());
}

void ValueViewer::go_to(std::int64_t index) {
  Slice slice = slice_->slice();
  const std::int64_t first = slice.index_of({});
  const Cell cell = slice.move_to(index);
  slice_->set_slice(slice);
  grid_->show_values(*shown_, slice);
  if (slice.index_of({}) != first && heat_action_->isChecked()) show_view();
  grid_->set_current(cell);
}

void ValueViewer::go_to_extreme(Extreme extreme) {
  if (!shown_) return;
  search_job_.start(
      tr("Searching the values"),
      [shown = *shown_, extreme](const Progress& progress) {
        const std::int64_t index = shown.index_of(extreme, progress);
        shown.model->require_unchanged();
        return index;
      },
      [this](std::int64_t index) { go_to(index); });
}

void ValueViewer::go_to_typed_index() {
  if (!shown_) return;
  try {
    go_to(parse_index(shown_->values.shape(), index_->text()));
    pages_->currentWidget()->setFocus();
  } catch (const Error& error) {
    value_->setText(qtext(error.what()));
    set_role(value_, "error");
  }
}

void ValueViewer::save_picture() {
  const QString caption = tensor_title(document_.graph(), tensor_) + "\n" +
                          (tiles_action_->isChecked() ? qtext(shape_text(slice_->slice().shape()))
                                                      : slice_text(slice_->slice()));
  ask_to_save_picture(this, document_.suggested_path(fmt::format("_values_{}.png", tensor_)),
                      [this, caption](const std::filesystem::path& path) {
                        document_.overwrite_guard()(path);
                        heat_map_->save_picture(path, caption);
                      });
}

QVariantMap ValueViewer::save_view() const {
  const Slice& slice = slice_->slice();
  return {{"view", views_->actions().indexOf(wanted_view_)},
          {"stored", stored_reading_action(document_)->isChecked()},
          {"shape", qtext(shape_text(slice.shape()))},
          {"rows", slice.row_axis()},
          {"columns", slice.column_axis()},
          {"index", qint64{shown_ ? slice.index_of(grid_->current()) : 0}}};
}

void ValueViewer::restore_view(const QVariantMap& saved) {
  wanted_view_ = views_->actions().value(saved["view"].toInt(), grid_action_);
  if (saved["stored"].toBool()) stored_reading_action(document_)->setChecked(true);
  if (!shown_) {
    restored_ = saved;
    restored_.remove("stored");
    return;
  }
  Slice slice = slice_->slice();
  const bool same_shape = saved["shape"] == qtext(shape_text(slice.shape()));
  if (same_shape) {
    slice.set_row_axis(saved["rows"].toInt());
    slice.set_column_axis(saved["columns"].toInt());
    slice_->set_slice(slice);
  }
  show_view();
  if (same_shape) go_to(saved["index"].toLongLong());
}

}  // namespace litelens::ui
