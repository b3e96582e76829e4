#include "core/codegen/codegen.h"

#include <algorithm>
#include <array>

#include "core/base/atomic_file.h"
#include "core/base/text.h"
#include "core/codegen/code_text.h"
#include "core/codegen/entry_point.h"
#include "core/codegen/writers.h"
#include "core/formats/open_model.h"

namespace litelens {
namespace {

std::string signature_keys_text(const Model& model) {
  constexpr std::size_t kListed = 10;
  std::vector<std::string> keys;
  for (const Signature& signature : model.signatures) {
    if (keys.size() < kListed) keys.push_back(printable(first_characters(signature.key, 80)));
  }
  return fmt::format("{}{}", fmt::join(keys, ", "), model.signatures.size() > kListed ? "…" : "");
}

}  // namespace

std::span<const CodeTarget> code_targets() {
  static constexpr std::array kTargets = {
      CodeTarget{"micro", "TFLite Micro", ".cc", false, codegen::write_micro},
      CodeTarget{"android", "Android", ".java", true, codegen::write_android},
      CodeTarget{"python", "Python", ".py", true, codegen::write_python},
  };
  return kTargets;
}

int subgraph_of_signature(const Model& model, std::string_view key) {
  const auto found = std::ranges::find(model.signatures, key, &Signature::key);
  if (found != model.signatures.end()) return found->subgraph;
  fail("{} has no signature named {}. It has {}.", printable(model.source.label()), printable(key),
       model.signatures.empty() ? "none" : signature_keys_text(model));
}

std::string suggested_code_name(const Model& model, const CodeTarget& target) {
  const std::string stem = codegen::model_file_name(model).stem().string();
  return (target.write == codegen::write_android ? codegen::camel_case_name(stem)
                                                 : codegen::snake_case_name(stem)) +
         std::string(target.extension);
}

CodeNotes write_code(const Model& model, const CodeTarget& target, const CodeRequest& request,
                     const CodeSink& sink, const Progress& progress) {
  CodeNotes notes;
  try {
    notes = target.write(model, request, sink, progress);
  } catch (const codegen::Unsuitable& error) {
    fail("No {} code can be written for {}: {}", target.name, printable(model.source.label()),
         error.what());
  }
  model.require_unchanged();
  if (model.signatures.size() > 1) {
    notes.push_back(fmt::format("The code runs subgraph {} only. The model has the signatures {}.",
                                request.subgraph, signature_keys_text(model)));
  }
  return notes;
}

CodeNotes save_code(const Model& model, const CodeTarget& target, int subgraph,
                    const std::filesystem::path& path, const Progress& progress) {
  refuse_to_overwrite_model(path, model);
  AtomicFile file(path);
  CodeNotes notes = write_code(
      model, target, {subgraph, path.stem().string()},
      [&](std::string_view piece) { file.write(piece); }, progress);
  file.commit();
  return notes;
}

}  // namespace litelens
