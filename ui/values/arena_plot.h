#pragma once

#include <memory>

#include "core/analysis/targets/micro/arena.h"
#include "core/model/model.h"
#include "ui/plots/plot.h"

namespace litelens::ui {

// Each buffer of the arena's head as a box: its life across, and its addresses upwards.
class ArenaPlot : public Plot {
  Q_OBJECT

 public:
  explicit ArenaPlot(const Model& model, QWidget* parent = nullptr);

  void set_arena(std::shared_ptr<const micro::Arena> arena);

  // Highlights a tensor's buffer, or an operator's step and results. Emits nothing.
  void set_current(const Place& place);
  const Place& current() const { return current_; }

  bool is_empty() const override { return !arena_ || arena_->head == 0; }

 signals:
  // A tensor by a click on its box; an operator by one on its scratch or beside the boxes, or by
  // the Left and Right keys.
  void chosen(const litelens::Place& place);

 protected:
  Interval full_x() const override;
  double smallest_span() const override { return 4; }
  void draw(PlotCanvas& canvas, Interval x) override;
  std::optional<ReadOut> read_out_at(double x, double units_per_pixel) const override;
  void click_at(double x, double units_per_pixel) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  int step_at(double x) const;
  bool is_current(const micro::ArenaBuffer& buffer) const;
  const micro::ArenaBuffer* buffer_under_pointer(int step) const;
  void choose_step(int step);

  const Model& model_;
  std::shared_ptr<const micro::Arena> arena_;
  Place current_;
  int current_step_ = -1;
};

}  // namespace litelens::ui
