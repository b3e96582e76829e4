#pragma once

#include <memory>

#include "core/formats/open_model.h"
#include "core/saved/analysis.h"
#include "ui/window/file_watch.h"
#include "ui/window/settings.h"

// The reading of a file that is to become a tab. All of it runs on any thread.
namespace litelens::ui {

// A saved analysis, and the models that the user has found for it.
struct AnalysisAddress {
  std::filesystem::path path;
  std::filesystem::path model;
  std::filesystem::path other;
};

struct LoadedModel {
  ModelPtr model;  // Null only for an analysis whose model was not found.
  FileStamp stamp;

  // If it was opened through an analysis.
  AnalysisAddress address;
  std::shared_ptr<const OpenedAnalysis> analysis;
};

LoadedModel load_model(const ModelAddress& address, const Progress& progress);
LoadedModel load_analysis(const AnalysisAddress& address, const Progress& progress);

}  // namespace litelens::ui
