#include "ui/window/opening.h"

#include "core/saved/analysis_file.h"
#include "ui/document/sample.h"

namespace litelens::ui {

LoadedModel load_model(const ModelAddress& address, const Progress& progress) {
  const FileStamp stamp = FileStamp::of(address.path);
  return {open_model(address.path, address.entry, progress), stamp};
}

LoadedModel load_analysis(const AnalysisAddress& address, const Progress& progress) {
  const auto opened = std::make_shared<const OpenedAnalysis>(
      open_analysis(read_analysis(address.path, progress), address.path,
                    {address.model, address.other, {sample_model().parent_path()}}, progress));
  const ModelPtr& model = opened->analysis.model;
  return {model, model ? FileStamp::of(model->source.path) : FileStamp(), address, opened};
}

}  // namespace litelens::ui
