#include "ui/window/workspace.h"

#include <algorithm>
#include <optional>

#include "core/base/file_name.h"
#include "core/saved/analysis_file.h"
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

void Workspace::open_analysis(const AnalysisAddress& address) {
  enqueue({.address = {address.path}, .found = address});
}

void Workspace::reopen(ModelAddress address, std::function<void(ModelTab&)> then,
                       Job::Failed failed) {
  enqueue({.address = std::move(address), .then = std::move(then), .failed = std::move(failed)});
}

void Workspace::enqueue(Request request) {
  ModelAddress& address = request.address;
  std::error_code error;
  const auto absolute = absolute_path(address.path);
  // Dots are dropped only where that is safe: ".." after a link leads somewhere else.
  const auto tidy = absolute.lexically_normal();
  address.path = std::filesystem::equivalent(tidy, absolute, error) ? tidy : absolute;
  waiting_.push_back(std::move(request));
  open_next();
}

void Workspace::open_next() {
  if (!is_opening() && !waiting_.empty()) {
    const Request request = std::move(waiting_.front());
    waiting_.pop_front();
    open_job_.start(
        tr("Opening %1").arg(qtext(request.address.path.filename().string())),
        [address = request.address,
         found = request.found](const JobContext& context) -> OpenOutcome {
          if (is_analysis_file(address.path)) {
            return {load_analysis({address.path, found.model, found.other}, context)};
          }
          try {
            return {load_model(address, context)};
          } catch (const SeveralModels& several) {
            return {.several = several};
          }
        },
        [this, request](const OpenOutcome& outcome) {
          const auto& [loaded, several] = outcome;
          if (loaded.model) return finish_opening(request, loaded);
          const QString why = qlines(several ? several->what() : loaded.analysis->model.trouble);
          if (request.failed) {
            request.failed(why);
          } else if (several) {
            emit choice_needed(request.address.path, *several);
          } else {
            emit model_needed(loaded.address, why);
          }
          open_next();
        },
        [this, request](const QString& why) {
          open_next();
          if (request.failed) return request.failed(why);
          emit open_failed(request.address, why);
        });
  }
  emit changed();
}

ModelTab* Workspace::tab_to_reuse(const LoadedModel& loaded) const {
  const ModelAddress model{loaded.model->source.path, loaded.model->source.entry};
  const ModelAddress analysis{loaded.address.path};
  for (const ModelAddress& origin : {analysis, model}) {
    for (const auto& tab : tabs_) {
      if (tab->origin() != origin) continue;
      if (!loaded.analysis || !tab->has_new_results()) return tab.get();
    }
  }
  return nullptr;
}

void Workspace::finish_opening(const Request& request, const LoadedModel& loaded) {
  const bool is_reopened = request.failed != nullptr;
  ModelTab* tab = tab_to_reuse(loaded);
  // In an earlier session, a model and its analysis can have had a tab each.
  if (tab != nullptr && is_reopened && tab->origin() != request.address) tab = nullptr;
  const bool is_stale = tab != nullptr && !is_reopened && (request.replaces || loaded.analysis);
  const bool stays_stale = is_stale && tab->profiler().unexported();
  if (is_stale && !stays_stale) tab = &replace(*tab, loaded);
  if (tab == nullptr) tab = tabs_.emplace_back(make_tab(loaded)).get();
  if (!is_reopened || current_ == nullptr) current_ = tab;
  if (!is_reopened) emit opened(tab->origin());
  open_next();
  if (!is_reopened && loaded.analysis) emit analysis_opened(tab);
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

ModelTab& Workspace::replace(ModelTab& tab, const LoadedModel& loaded) {
  const int index = index_of(&tab);
  const std::unique_ptr<ModelTab> earlier = std::exchange(tabs_[index], make_tab(loaded));
  ModelTab& fresh = *tabs_[index];
  const Selection suggested = fresh.document().selection();
  const int its_subgraph = fresh.document().subgraph();
  fresh.restore_view(earlier->save_view());
  if (!loaded.analysis) {
    fresh.set_notice({});
  } else if (fresh.document().selection().empty()) {
    fresh.document().select(its_subgraph, suggested);
  }
  if (current_ == earlier.get()) current_ = &fresh;
  emit changed();
  if (!loaded.analysis) fresh.document().announce(tr("Reloaded %1").arg(fresh.document().name()));
  return fresh;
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
