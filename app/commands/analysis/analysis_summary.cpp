#include "app/commands/analysis/analysis_summary.h"

#include <array>

#include "app/command_line.h"
#include "app/commands/common/json.h"
#include "core/base/text.h"
#include "core/compare/comparison_tables.h"

namespace litelens {
namespace {

std::string_view model_state_name(ModelMatch match) {
  constexpr std::array<std::string_view, 4> kNames{"missing", "other_graph", "changed", "same"};
  return kNames[static_cast<std::size_t>(match)];
}

std::string saved_model_text(const SavedModel& saved, const FoundAgain& found) {
  constexpr std::array<std::string_view, 4> kWords{"missing", "now another graph", "changed since",
                                                   "unchanged"};
  return fmt::format("{} ({})", found.model ? printable(found.model->source.label()) : saved.name(),
                     kWords[static_cast<std::size_t>(found.match)]);
}

Json saved_model_json(const SavedModel& saved, const FoundAgain& found) {
  return json_object({{"path", saved.path.absolute.string()},
                      {"entry", saved.entry},
                      {"state", model_state_name(found.match)},
                      {"found", found.model ? Json(found.model->source.path.string()) : Json()}});
}

std::size_t bins_of(const Profile& profile) {
  return profile.tensors.empty() ? 0 : profile.tensors[0].counts.size();
}

Json saved_predictions_json(const Predictions& all) {
  const bool scored = all.accuracy.samples > 0;
  return json_object({{"subgraph", all.subgraph},
                      {"samples", all.answers.size()},
                      {"top1", scored ? Json(all.accuracy.top1()) : Json()},
                      {"top5", scored ? Json(all.accuracy.top5()) : Json()},
                      {"warnings", all.warnings}});
}

}  // namespace

void print_analysis_text(const SavedAnalysis& saved, const OpenedAnalysis& opened) {
  const auto line = [](std::string_view title, const std::string& text) {
    print_result(fmt::format("{:<13}{}\n", title, text));
  };
  line("Model", saved_model_text(saved.model, opened.model));
  for (const SavedDataset& dataset : saved.datasets) {
    for (const std::string& input : dataset.descriptions) line("Dataset", printable(input));
  }
  if (const ProfilePtr& profile = saved.profile) {
    line("Profile",
         fmt::format("{}, {}, {}", counted(profile->tensors.size(), "tensor"),
                     counted(bins_of(*profile), "bin"),
                     profile->samples > 0 ? counted(profile->samples, "sample") : "imported"));
  }
  if (saved.predictions) {
    const Predictions& all = saved.predictions->predictions;
    const PredictionsPtr& read = opened.analysis.predictions;
    line("Predictions", counted(all.answers.size(), "sample"));
    if (all.accuracy.samples > 0) {
      line("", accuracy_text(all.accuracy, read ? read->reader->classes() : 0));
    }
  }
  if (!saved.comparison) return;
  line("Comparison", "with " + saved_model_text(saved.comparison->other, opened.other));
  const MeasurementPtr& measurement = saved.comparison->measurement;
  if (measurement) line("", measurement->answers.summary());
  if (opened.analysis.measurement)
    line("", culprit_text(*opened.analysis.comparison, *measurement));
}

void print_analysis_json(const SavedAnalysis& saved, const OpenedAnalysis& opened) {
  Json profile;
  if (saved.profile) {
    profile = json_object({{"subgraph", saved.profile->subgraph},
                           {"tensors", saved.profile->tensors.size()},
                           {"bins", bins_of(*saved.profile)},
                           {"samples", saved.profile->samples},
                           {"warnings", saved.profile->warnings}});
  }
  Json comparison;
  if (saved.comparison) {
    const MeasurementPtr& measurement = saved.comparison->measurement;
    comparison = json_object({{"other", saved_model_json(saved.comparison->other, opened.other)},
                              {"other_is_reference", saved.comparison->other_is_reference},
                              {"samples", measurement ? measurement->samples : 0}});
  }
  const auto dataset_json = [](const SavedDataset& dataset) {
    const auto path_json = [](const SavedPath& path) { return path.absolute.string(); };
    return json_object({{"samples", dataset.size()},
                        {"paths", json_array(dataset.paths, path_json)},
                        {"descriptions", dataset.descriptions}});
  };
  print_json(json_object(
      {{"model", saved_model_json(saved.model, opened.model)},
       {"datasets", json_array(saved.datasets, dataset_json)},
       {"profile", profile},
       {"predictions",
        saved.predictions ? saved_predictions_json(saved.predictions->predictions) : Json()},
       {"comparison", comparison}}));
}

}  // namespace litelens
