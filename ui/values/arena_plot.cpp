#include "ui/values/arena_plot.h"

#include <QAction>
#include <QKeyEvent>
#include <algorithm>
#include <array>
#include <cmath>
#include <unordered_set>

#include "core/analysis/targets/micro/arena_text.h"
#include "core/base/text.h"
#include "ui/plots/plot_canvas.h"
#include "ui/theme/text.h"
#include "ui/theme/theme.h"

namespace litelens::ui {
namespace {

// The canvas leaves this much room above the highest value.
constexpr double kArenaHeadroom = 1.04;

// In the order of drawing.
enum ArenaLayer : std::uint8_t { kActivationLayer, kPeakLayer, kScratchLayer, kCurrentLayer };

QString capitalized(QString text) {
  return text.isEmpty() ? text : text.replace(0, 1, text[0].toUpper());
}

}  // namespace

ArenaPlot::ArenaPlot(const Model& model, QWidget* parent) : Plot(parent), model_(model) {
  setAccessibleName(tr("Buffers of the arena, offset against time"));
  log_action()->setVisible(false);
}

void ArenaPlot::set_arena(std::shared_ptr<const micro::Arena> arena) {
  arena_ = std::move(arena);
  const bool calls =
      std::ranges::any_of(arena_->steps, [](const Place& at) { return at.subgraph != 0; });
  set_axis_titles(calls ? tr("step: a node, or the start of a subgraph") : tr("node"),
                  tr("offset in bytes"));
}

void ArenaPlot::set_current(const Place& place) {
  current_ = place;
  if (!arena_) return;
  const auto is_place = [&](const Place& step) {
    return place.op != kNone && step.subgraph == place.subgraph && step.op == place.op;
  };
  // A subgraph can be called twice, and the keys walk on from the call that they are in.
  if (current_step_ < 0 || !is_place(arena_->steps[current_step_])) {
    const auto found = std::ranges::find_if(arena_->steps, is_place);
    current_step_ =
        found == arena_->steps.end() ? -1 : static_cast<int>(found - arena_->steps.begin());
  }
  const auto buffer =
      std::ranges::find_if(arena_->buffers, [&](auto& one) { return is_current(one); });
  const Interval shown = visible_x();
  if (current_step_ >= 0) {
    reveal(current_step_);
  } else if (buffer != arena_->buffers.end() &&
             (buffer->last < shown.low || buffer->first > shown.high)) {
    reveal(buffer->first);
  }
  invalidate();
}

bool ArenaPlot::is_current(const micro::ArenaBuffer& buffer) const {
  const Place& place = buffer.place;
  if (place.subgraph != current_.subgraph) return false;
  if (current_.op == kNone) return !buffer.is_scratch() && place.tensor == current_.tensor;
  return current_.op == (buffer.is_scratch()
                             ? place.op
                             : model_.subgraphs[place.subgraph].tensors[place.tensor].producer);
}

Interval ArenaPlot::full_x() const {
  return {-0.5, static_cast<double>(arena_->steps.size()) - 0.5};
}

void ArenaPlot::draw(PlotCanvas& canvas, Interval x) {
  const auto head = static_cast<double>(arena_->head);
  const double pixel_x = (x.high - x.low) / std::max(canvas.width(), 1);
  const double pixel_y = head / std::max(height() - 70, 1);
  const double gap_x = pixel_x < 0.25 ? pixel_x * 0.75 : 0;

  std::array<std::vector<PlotCanvas::Box>, kCurrentLayer + 1> layers;
  std::unordered_set<std::uint64_t> drawn;  // Boxes that cover the same pixels are drawn once.
  for (const micro::ArenaBuffer& buffer : arena_->buffers) {
    if (buffer.last < 0 || buffer.last + 0.5 < x.low || buffer.first - 0.5 > x.high) continue;
    const auto low = static_cast<double>(buffer.offset);
    const auto size = static_cast<double>(buffer.bytes);
    const PlotCanvas::Box box{
        {std::max(buffer.first - 0.5 + gap_x, x.low), std::min(buffer.last + 0.5 - gap_x, x.high)},
        {low, low + size - (size > 4 * pixel_y ? 1.2 * pixel_y : 0)}};
    ArenaLayer layer = buffer.lives_at(arena_->peak_step) ? kPeakLayer : kActivationLayer;
    if (buffer.is_scratch()) layer = kScratchLayer;
    if (is_current(buffer)) layer = kCurrentLayer;
    std::uint64_t pixels = layer;
    for (const double at : {(box.x.low - x.low) / pixel_x, (box.x.high - x.low) / pixel_x,
                            box.y.low / pixel_y, box.y.high / pixel_y}) {
      pixels = pixels << 15 | static_cast<std::uint64_t>(std::max(at, 0.0));
    }
    if (drawn.insert(pixels).second) layers.at(layer).push_back(box);
  }

  canvas.set_x(x, true);
  canvas.set_y({0, head}, PlotCanvas::Scale::Counts);
  if (current_step_ >= 0) {
    const double half = std::max(0.5, 2 * pixel_x);
    canvas.add_highlight({current_step_ - half, current_step_ + half}, series_color(1));
  }
  const std::array<std::pair<QString, QColor>, kCurrentLayer + 1> looks{
      {{tr("activation"), blend_colors(colors().surface, series_color(0), 0.45)},
       {tr("in use at the peak"), series_color(0)},
       {tr("scratch"), series_color(2)},
       {tr("selected"), series_color(1)}}};
  for (std::size_t layer = 0; layer < layers.size(); ++layer) {
    if (layers.at(layer).empty()) continue;
    canvas.add_boxes(layers.at(layer), looks.at(layer).second);
    canvas.add_legend_entry(looks.at(layer).first, looks.at(layer).second);
  }
  canvas.add_marker(
      arena_->peak_step,
      tr("peak: %1").arg(qtext(micro::step_text(model_, arena_->steps[arena_->peak_step]))),
      QPen(colors().text, 1, Qt::DashLine));
}

int ArenaPlot::step_at(double x) const {
  return static_cast<int>(
      std::clamp(std::round(x), 0.0, static_cast<double>(arena_->steps.size()) - 1));
}

// The nearest within two pixels, since a small buffer is drawn thicker than it is.
const micro::ArenaBuffer* ArenaPlot::buffer_under_pointer(int step) const {
  const double top = static_cast<double>(arena_->head) * kArenaHeadroom;
  const double offset = pointer_height() * top;
  const micro::ArenaBuffer* nearest = nullptr;
  double least = 2 * top / std::max(height(), 1);
  for (const micro::ArenaBuffer& buffer : arena_->buffers) {
    const double distance = std::max(static_cast<double>(buffer.offset) - offset,
                                     offset - static_cast<double>(buffer.offset + buffer.bytes));
    if (!buffer.lives_at(step) || distance >= least) continue;
    nearest = &buffer;
    least = distance;
  }
  return nearest;
}

std::optional<Plot::ReadOut> ArenaPlot::read_out_at(double x, double /*units_per_pixel*/) const {
  const int step = step_at(x);
  std::uint64_t in_use = 0;
  for (const micro::ArenaBuffer& buffer : arena_->buffers)
    in_use += buffer.lives_at(step) ? buffer.bytes : 0;
  QStringList lines;
  if (const micro::ArenaBuffer* buffer = buffer_under_pointer(step)) {
    lines << capitalized(qtext(micro::buffer_text(model_, *buffer)))
          << tr("%1 at offset %2")
                 .arg(qtext(counted(buffer->bytes, "byte")), qtext(with_commas(buffer->offset)));
  }
  lines << tr("At %1: %2 in use")
               .arg(qtext(micro::step_text(model_, arena_->steps[step])),
                    qtext(counted(in_use, "byte")));
  return ReadOut{lines.join('\n'), {step - 0.5, step + 0.5}};
}

void ArenaPlot::choose_step(int step) {
  if (arena_->steps[step].op != kNone) current_step_ = step;
  emit chosen(arena_->steps[step]);
}

void ArenaPlot::click_at(double x, double /*units_per_pixel*/) {
  const micro::ArenaBuffer* buffer = buffer_under_pointer(step_at(x));
  if (buffer != nullptr && !buffer->is_scratch()) {
    emit chosen(buffer->place);
  } else {
    choose_step(step_at(x));
  }
}

void ArenaPlot::keyPressEvent(QKeyEvent* event) {
  if (is_empty() || (event->key() != Qt::Key_Left && event->key() != Qt::Key_Right)) {
    return Plot::keyPressEvent(event);
  }
  const int stride = event->key() == Qt::Key_Left ? -1 : 1;
  for (int step = current_step_ < 0 ? 0 : current_step_ + stride;
       step >= 0 && step < std::ssize(arena_->steps); step += stride) {
    if (arena_->steps[step].op != kNone) return choose_step(step);
  }
}

}  // namespace litelens::ui
