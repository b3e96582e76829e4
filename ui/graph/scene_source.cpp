#include "ui/graph/scene_source.h"

namespace litelens::ui {

SceneSource::SceneSource(Document& document, GraphView& view, const DrawingOptions& options)
    : options(options),
      document_(document),
      view_(view),
      title_ruler_(view.graph_style().title_font),
      row_ruler_(view.graph_style().row_font),
      job_(document.jobs()) {
  connect(&job_, &Job::cancelled, this, [this] { emit failed(tr("The layout was cancelled.")); });
}

SceneRequest SceneSource::scene_request() {
  return {.model = document_.model_ptr(),
          .subgraph = document_.subgraph(),
          .options = options,
          .open_scopes = grouped ? std::optional(open_scopes()) : std::nullopt,
          .title_ruler = title_ruler_,
          .row_ruler = row_ruler_};
}

void SceneSource::request() {
  // A smaller graph is done before anyone could read the status bar.
  constexpr std::size_t kOperatorsWorthProgress = 10'000;
  const bool large = document_.graph().operators.size() >= kOperatorsWorthProgress;
  done_ = false;
  job_.start(
      large ? tr("Laying out the graph") : QString(),
      [request = scene_request()](const JobContext& context) {
        return std::make_shared<const Scene>(request, context);
      },
      [this](ScenePtr scene) {
        done_ = true;
        view_.set_scene(std::move(scene));
      },
      [this](const QString& message) { emit failed(message); });
  emit started();
}

}  // namespace litelens::ui
