#include "ui/document/document.h"

#include <utility>

#include "core/analysis/health/finding.h"
#include "core/profile/profile.h"
#include "ui/theme/text.h"

namespace litelens::ui {
namespace {

std::filesystem::path own_file_name(const Source& source) {
  return (source.entry.empty() ? source.path : std::filesystem::path(source.entry)).filename();
}

}  // namespace

Document::Document(ModelPtr model, QObject* parent)
    : QObject(parent), model_(std::move(model)), findings_(std::make_shared<Findings>()) {}

Document::~Document() = default;

QString Document::name() const { return qtext(own_file_name(model_->source).string()); }

std::filesystem::path Document::suggested_path(std::string_view suffix) const {
  const Source& source = model_->source;
  return source.path.parent_path() / (own_file_name(source).stem().string() + std::string(suffix));
}

void Document::select(int subgraph, Selection selection) {
  if (subgraph < 0 || subgraph >= std::ssize(model_->subgraphs)) return;
  const Subgraph& target = model_->subgraphs[subgraph];
  if (selection.op < 0 || selection.op >= std::ssize(target.operators)) selection.op = kNone;
  if (selection.op != kNone || selection.tensor < 0 ||
      selection.tensor >= std::ssize(target.tensors)) {
    selection.tensor = kNone;
  }
  const bool moved = subgraph != subgraph_;
  if (!moved && selection == selection_) return;
  subgraph_ = subgraph;
  selection_ = selection;
  if (moved) emit subgraph_changed();
  emit selection_changed();
}

void Document::set_profiling(DocumentProfile profiling) {
  profiling_ = std::move(profiling);
  emit profile_changed();
}

const Profile* Document::profile() const {
  const Profile* profile = profiling_.profile.get();
  return profile != nullptr && profile->subgraph == subgraph_ ? profile : nullptr;
}

void Document::set_gpu_verdict(std::shared_ptr<const GpuVerdict> verdict) {
  gpu_verdict_ = std::move(verdict);
  emit gpu_verdict_changed();
}

void Document::set_findings(std::vector<Finding> findings, bool done) {
  findings_ = std::make_shared<const Findings>(std::move(findings));
  checks_done_ = done;
  emit findings_changed();
}

void Document::set_operator_errors(std::shared_ptr<const OperatorErrors> errors) {
  errors_ = std::move(errors);
  emit operator_errors_changed();
}

}  // namespace litelens::ui
