#include "ui/window/workspace.h"

#include <algorithm>
#include <optional>

#include "ui/theme/text.h"

namespace litelens::ui {
namespace {

struct OpenOutcome {
  LoadedModel loaded;
  std::optional<SeveralModels> several;
};

}  // namespace

Workspace::Workspace() {
  connect(&open_job_, &Job::cancelled, this, [this] {
    waiting_.clear();
    emit changed();
  });
}

Workspace::~Workspace() = default;

void Workspace::open(ModelAddress address, std::function<void(ModelTab&)> then) {
  enqueue({std::move(address), std::move(then)});
}

void Workspace::open_anew(ModelAddress address, std::function<void(ModelTab&)> then) {
  enqueue({std::move(address), std::move(then), true});
}

void Workspace::enqueue(Request request) {
  ModelAddress& address = request.address;
  std::error_code error;
  if (auto absolute = std::filesystem::absolute(address.path, error); !error) {
    // Dots are dropped only where that is safe: ".." after a link leads somewhere else.
    const auto tidy = absolute.lexically_normal();
    address.path = std::filesystem::equivalent(tidy, absolute, error) ? tidy : absolute;
  }
  waiting_.push_back(std::move(request));
  open_next();
}

void Workspace::open_next() {
  if (!is_opening() && !waiting_.empty()) {
    const Request request = std::move(waiting_.front());
    waiting_.pop_front();
    open_job_.start(
        tr("Opening %1").arg(qtext(request.address.path.filename().string())),
        [address = request.address](const JobContext& context) -> OpenOutcome {
          try {
            return {load_model(address, context)};
          } catch (const SeveralModels& several) {
            return {.several = several};
          }
        },
        [this, request](const OpenOutcome& outcome) {
          if (outcome.several) {
            emit choice_needed(request.address.path, *outcome.several);
            open_next();
          } else {
            finish_opening(request, outcome.loaded);
          }
        },
        [this, address = request.address](const QString& why) {
          open_next();
          emit open_failed(address, why);
        });
  }
  emit changed();
}

void Workspace::finish_opening(const Request& request, const LoadedModel& loaded) {
  const ModelAddress address{loaded.model->source.path, loaded.model->source.entry};
  const auto same = std::ranges::find(tabs_, address, &ModelTab::address);
  const bool is_stale = same != tabs_.end() && request.replaces;
  const bool stays_stale = is_stale && (*same)->profiler().unexported();
  if (is_stale && !stays_stale) replace(**same, loaded);
  ModelTab* tab = same != tabs_.end() ? same->get() : tabs_.emplace_back(make_tab(loaded)).get();
  current_ = tab;
  emit opened(address);
  open_next();
  if (request.then && !stays_stale) request.then(*tab);
}

std::unique_ptr<ModelTab> Workspace::make_tab(const LoadedModel& loaded) {
  auto tab = std::make_unique<ModelTab>(loaded);
  // Queued, since replacing the tab deletes the sender.
  connect(
      tab.get(), &ModelTab::reloaded, this,
      [this, alive = QPointer(tab.get())](const LoadedModel& fresh) {
        if (alive) replace(*alive, fresh);
      },
      Qt::QueuedConnection);
  emit tab_created(tab.get());
  return tab;
}

void Workspace::replace(ModelTab& tab, const LoadedModel& loaded) {
  const int index = index_of(&tab);
  const std::unique_ptr<ModelTab> earlier = std::exchange(tabs_[index], make_tab(loaded));
  ModelTab& fresh = *tabs_[index];
  fresh.take_view_from(*earlier);
  if (current_ == earlier.get()) current_ = &fresh;
  emit changed();
  fresh.document().announce(tr("Reloaded %1").arg(fresh.document().name()));
}

int Workspace::index_of(const ModelTab* tab) const {
  const auto found = std::ranges::find(tabs_, tab, &std::unique_ptr<ModelTab>::get);
  return found == tabs_.end() ? -1 : static_cast<int>(found - tabs_.begin());
}

void Workspace::set_current(ModelTab* tab) {
  if (std::exchange(current_, tab) != tab) emit changed();
}

void Workspace::move(int from, int to) {
  std::unique_ptr<ModelTab> tab = std::move(tabs_[from]);
  tabs_.erase(tabs_.begin() + from);
  tabs_.insert(tabs_.begin() + to, std::move(tab));
}

void Workspace::close(ModelTab& tab) {
  const int index = index_of(&tab);
  const std::unique_ptr<ModelTab> leaving = std::move(tabs_[index]);
  tabs_.erase(tabs_.begin() + index);
  if (current_ == &tab) {
    current_ = tabs_.empty() ? nullptr : tabs_[std::min(index, count() - 1)].get();
  }
  emit changed();
}

}  // namespace litelens::ui
