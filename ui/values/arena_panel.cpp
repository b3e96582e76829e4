#include "ui/values/arena_panel.h"

#include <QAction>
#include <QLabel>
#include <QLayout>

#include "core/analysis/targets/micro/arena_text.h"
#include "core/analysis/targets/micro/micro.h"
#include "ui/plots/brief_text.h"
#include "ui/theme/text.h"
#include "ui/values/arena_plot.h"
#include "ui/values/controls.h"

namespace litelens::ui {

ArenaPanel::ArenaPanel(Document& document, QWidget* parent)
    : InspectorPanel(document, std::chrono::seconds(1), parent),
      title_(plain_label({}, this)),
      plot_(new ArenaPlot(document.model())),
      peak_action_(new QAction(tr("Select the &Peak"), this)) {
  setAccessibleName(tr("TFLite Micro's arena"));
  setFocusProxy(plot_);
  plot_->set_picture_path(document.suggested_path("_arena.png"));
  plot_->set_empty_text(tr("The model has no activations."));
  with_button_text(peak_action_, tr("Peak"),
                   tr("Select the operator at which most memory is in use"));
  peak_action_->setEnabled(false);
  title_->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
  strip().addWidget(title_);
  strip().addWidget(plot_buttons(*plot_, "arena/log_scale", {peak_action_}));
  set_content(plot_);

  const auto select = [this](const Place& place) {
    this->document().select(place.subgraph, {place.op, place.tensor});
  };
  connect(plot_, &ArenaPlot::chosen, this, select);
  connect(peak_action_, &QAction::triggered, this,
          [this, select] { select(verdict_->arena->steps[verdict_->arena->peak_step]); });
}

QList<QAction*> ArenaPanel::menu_actions() const {
  return {peak_action_, plot_->reset_zoom_action(), plot_->save_action()};
}

void ArenaPanel::refresh(Changes /*changes*/) {
  show_strip(verdict_ && verdict_->arena);
  if (!verdict_) {
    ensure_job(
        "arena", tr("Planning the arena"), document().graph().operators.size() > 20'000,
        [model = document().model_ptr()](const JobContext& context) {
          return std::make_shared<const MicroVerdict>(predict_micro(*model, {}, context));
        },
        [this](std::shared_ptr<const MicroVerdict> verdict) { take_verdict(std::move(verdict)); });
  } else if (!verdict_->arena) {
    show_refusal();
  } else {
    const Selection& selection = document().selection();
    plot_->set_current({document().subgraph(), selection.op, selection.tensor});
    show_content();
  }
}

void ArenaPanel::take_verdict(std::shared_ptr<const MicroVerdict> verdict) {
  verdict_ = std::move(verdict);
  if (!verdict_->arena) return;
  plot_->set_arena({verdict_, &*verdict_->arena});
  title_->setText(tr("Declare an arena of %1 bytes.").arg(count_text(verdict_->arena->bytes)));
  title_->setToolTip(plain_tooltip(qtext(micro::arena_size_text(*verdict_->arena))));
  peak_action_->setEnabled(true);
}

void ArenaPanel::show_refusal() {
  show_message(tr("TFLite Micro cannot run this model"), qtext(missing_arena_text(*verdict_)),
               tr("Mark All That It Refuses"), [this] { document().set_target(micro_target()); });
}

}  // namespace litelens::ui
