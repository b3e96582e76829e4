#include "ui/window/opening.h"

#include "core/saved/analysis_file.h"
#include "ui/document/detached.h"
#include "ui/document/sample.h"

namespace litelens::ui {
namespace {

// Freeing a huge graph would hold the window for a noticeable time when its tab is closed.
ModelPtr freed_in_background(ModelPtr model) {
  constexpr std::size_t kManyTensors = 100'000;
  std::size_t tensors = 0;
  for (const Subgraph& graph : model->subgraphs) tensors += graph.tensors.size();
  if (tensors < kManyTensors) return model;
  const Model* const address = model.get();
  return {address, [owner = std::move(model)](const Model*) mutable {
            run_detached([last = std::move(owner)] {});
          }};
}

}  // namespace

LoadedModel load_model(const ModelAddress& address, const Progress& progress) {
  const FileStamp stamp = FileStamp::of(address.path);
  return {freed_in_background(open_model(address.path, address.entry, progress)), stamp};
}

LoadedModel load_analysis(const AnalysisAddress& address, const Progress& progress) {
  const auto opened = std::make_shared<const OpenedAnalysis>(
      open_analysis(read_analysis(address.path, progress), address.path,
                    {address.model, address.other, {sample_model().parent_path()}}, progress));
  const ModelPtr& model = opened->analysis.model;
  return {model, model ? FileStamp::of(model->source.path) : FileStamp(), address, opened};
}

}  // namespace litelens::ui
