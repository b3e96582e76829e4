#include "ui/graph/graph_options.h"

#include <QSettings>

namespace litelens::ui {
namespace {

template <typename Options, typename Visit>
void each_graph_setting(Options& options, const Visit& visit) {
  visit("graph/attributes", options.drawing.attributes);
  visit("graph/weights", options.drawing.weights);
  visit("graph/names", options.drawing.names);
  visit("graph/numbers", options.drawing.numbers);
  visit("graph/horizontal", options.drawing.horizontal);
  visit("graph/overview", options.overview);
  visit("graph/badges", options.badges);
  visit("graph/wheel_zooms", options.wheel_zooms);
}

}  // namespace

GraphOptions GraphOptions::load() {
  const QSettings settings;
  GraphOptions options;
  each_graph_setting(options,
                     [&](const char* key, bool& on) { on = settings.value(key, on).toBool(); });
  return options;
}

void GraphOptions::save() const {
  QSettings settings;
  each_graph_setting(*this, [&](const char* key, bool on) { settings.setValue(key, on); });
}

}  // namespace litelens::ui
