#include "core/edit/rewritten.h"

#include "core/analysis/health/health.h"
#include "core/analysis/health/place_text.h"
#include "core/formats/open_model.h"
#include "core/formats/writer/pack_model.h"

namespace litelens {

Rewritten rewrite(const Draft& draft, const std::filesystem::path& output,
                  const Progress& progress) {
  PackedModel packed = pack_model(draft, progress);
  return {open_model_bytes(SharedBytes::own(std::move(packed.bytes)), output),
          std::move(packed.losses)};
}

Findings structure_errors(const Model& model, const Progress& progress) {
  Findings findings = check_structure(model, {progress.stop});
  std::erase_if(findings, [](const Finding& found) { return found.severity != Severity::Error; });
  return findings;
}

std::string error_sentence(const Model& model, const Finding& error) {
  const std::string place = place_text(model, error.occurrences[0].place);
  return fmt::format("{}{}{}: {}", error.title, place.empty() ? "" : ", at ", place,
                     error.occurrences[0].detail);
}

ModelOutput::ModelOutput(const Model& source, const std::filesystem::path& path) : source_(source) {
  refuse_to_overwrite_model(path, source);
  file_.emplace(path);
}

void ModelOutput::commit(const Model& result) {
  source_.require_unchanged();
  file_->write(result.source.bytes.view);
  file_->commit();
}

}  // namespace litelens
