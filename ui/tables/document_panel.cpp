#include "ui/tables/document_panel.h"

#include <utility>

#include "core/profile/profile.h"

namespace litelens::ui {

DocumentPanel::DocumentPanel(Document& document, std::chrono::milliseconds live_interval,
                             QWidget* parent)
    : QWidget(parent), document_(document) {
  live_pause_.setSingleShot(true);
  live_pause_.setInterval(live_interval);
  connect(&live_pause_, &QTimer::timeout, this, [this] {
    if (pending_.profile) follow_profile();
  });
  connect(&document, &Document::profile_changed, this, &DocumentPanel::follow_profile);
  connect(&document, &Document::subgraph_changed, this, [this] { pending_ = {true, true, true}; });
  for (const auto signal : {&Document::selection_changed, &Document::shapes_changed}) {
    connect(&document, signal, this, [this] {
      pending_.selection = true;
      request_refresh();
    });
  }
}

int DocumentPanel::first_activation() const {
  const Profile* profile = document_.profile();
  if (profile == nullptr || profile->tensors.empty()) return kNone;
  for (const Operator& op : document_.graph().operators) {
    if (!op.outputs.empty() && profile->find(op.outputs.front()) != nullptr)
      return op.outputs.front();
  }
  return profile->tensors.front().tensor;
}

void DocumentPanel::follow_profile() {
  pending_.profile = true;
  const bool running = is_profiling() && document_.profiling().profile != nullptr;
  if (!isVisible() || (running && showed_running_ && live_pause_.isActive())) return;
  showed_running_ = running;
  if (running) live_pause_.start();
  request_refresh();
}

void DocumentPanel::request_refresh() {
  if (isVisible()) refresh(std::exchange(pending_, {}));
}

void DocumentPanel::showEvent(QShowEvent* /*event*/) { refresh(std::exchange(pending_, {})); }

}  // namespace litelens::ui
