#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/analysis/health/finding.h"
#include "core/base/atomic_file.h"
#include "core/base/progress.h"
#include "core/formats/writer/draft.h"

namespace litelens {

// A draft that was packed and opened again, so that what is judged is what will be written.
struct Rewritten {
  ModelPtr model;
  std::vector<std::string> losses;
};

Rewritten rewrite(const Draft& draft, const std::filesystem::path& output,
                  const Progress& progress);

// The errors that `check` finds in the structure.
Findings structure_errors(const Model& model, const Progress& progress);

// "Title: node 3 (ADD): detail"
std::string error_sentence(const Model& model, const Finding& error);

// Opened before the work, so that a path that cannot be written fails at once. It is never the
// source's own file.
class ModelOutput {
 public:
  ModelOutput(const Model& source, const std::filesystem::path& path);

  void commit(const Model& result);

 private:
  const Model& source_;
  std::optional<AtomicFile> file_;
};

}  // namespace litelens
