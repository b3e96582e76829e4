#include "ui/document/document.h"

#include <QSettings>
#include <utility>

#include "core/analysis/health/finding.h"
#include "core/analysis/inspect/port_shapes.h"
#include "core/analysis/targets/target.h"
#include "core/base/file_name.h"
#include "core/formats/open_model.h"
#include "core/profile/profile.h"
#include "ui/document/compare_runner.h"
#include "ui/document/profile_runner.h"
#include "ui/theme/text.h"

namespace litelens::ui {
namespace {

constexpr const char* kTargetKey = "problems/target";

const Target* last_chosen_target() {
  const Target* target = find_target(QSettings().value(kTargetKey).toString().toStdString());
  return target != nullptr ? target : all_targets().front();
}

std::filesystem::path own_file_name(const Source& source) {
  return (source.entry.empty() ? source.path : path_of_name(source.entry)).filename();
}

std::size_t within_samples(std::size_t sample, const DocumentDataset& samples) {
  const std::size_t count = samples.dataset ? samples.dataset->size() : 0;
  return count == 0 ? 0 : std::min(sample, count - 1);
}

}  // namespace

Document::Document(ModelPtr model, QObject* parent)
    : QObject(parent),
      model_(std::move(model)),
      worked_out_(std::make_shared<WorkedOutOutputs>()),
      target_(last_chosen_target()),
      findings_(std::make_shared<Findings>()),
      profiler_(std::make_unique<ProfileRunner>(*this)),
      comparer_(std::make_unique<CompareRunner>(*this)) {}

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
  if (moved) {
    worked_out_ = std::make_shared<WorkedOutOutputs>();
    emit subgraph_changed();
  }
  emit selection_changed();
}

void Document::set_worked_out(std::shared_ptr<const WorkedOutOutputs> outputs) {
  worked_out_ = std::move(outputs);
  emit shapes_changed();
}

const Tensor& Document::shown_tensor(int index) const {
  return worked_out_->tensor(graph(), index);
}

std::function<void(const std::filesystem::path&)> Document::overwrite_guard() const {
  const ComparePlan& compared = comparer_->plan();
  std::vector models = {model_};
  if (compared.comparison) {
    models = {compared.comparison->reference, compared.comparison->candidate};
  }
  std::vector datasets = {samples_.dataset, compared.dataset, predicting_.samples.dataset};
  if (profiling_.dataset != samples_.dataset) datasets.push_back(profiling_.dataset);
  return [models, datasets](const std::filesystem::path& path) {
    for (const ModelPtr& model : models) refuse_to_overwrite_model(path, *model);
    for (const DatasetPtr& dataset : datasets) {
      if (dataset) dataset->refuse_to_overwrite(path);
    }
  };
}

void Document::set_samples(DocumentDataset samples) {
  samples_ = std::move(samples);
  current_sample_ = within_samples(current_sample_, samples_);
  emit sample_changed();
}

DatasetPtr Document::dataset() const {
  return samples_.subgraph == subgraph_ ? samples_.dataset : nullptr;
}

void Document::set_current_sample(std::size_t sample) {
  sample = within_samples(sample, samples_);
  if (std::exchange(current_sample_, sample) != sample) emit sample_changed();
}

void Document::choose_sample(const DocumentDataset& samples, std::size_t sample) {
  if (samples.dataset == samples_.dataset) return set_current_sample(sample);
  current_sample_ = sample;
  set_samples(samples);
}

void Document::set_predicting(DocumentPredictions predicting) {
  predicting_ = std::move(predicting);
  emit predictions_changed();
}

void Document::set_profiling(DocumentProfile profiling) {
  profiling_ = std::move(profiling);
  emit profile_changed();
}

const Profile* Document::profile() const {
  const Profile* profile = profiling_.profile.get();
  return profile != nullptr && profile->subgraph == subgraph_ ? profile : nullptr;
}

void Document::set_target(const Target& target) {
  if (std::exchange(target_, &target) == &target) return;
  QSettings().setValue(kTargetKey, qtext(target.id));
  set_verdict(nullptr);
  emit target_changed();
}

void Document::set_verdict(std::shared_ptr<const Verdict> verdict) {
  verdict_ = std::move(verdict);
  emit verdict_changed();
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
