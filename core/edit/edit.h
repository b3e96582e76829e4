#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/analysis/health/edit_request.h"
#include "core/analysis/targets/verdict.h"
#include "core/edit/verify.h"

namespace litelens {

struct EditResult {
  ModelPtr source;
  ModelPtr model;  // As it was written.
  int subgraph = 0;
  std::vector<std::string> changes;  // A printable sentence each.
  EditCheck check;
  VerdictPtr gpu_before;
  VerdictPtr gpu_after;
  std::vector<std::string> warnings;
};

// Writes the whole result to `output`, or nothing: it fails if the two models compute differently,
// or if `check` finds an error that the source does not have.
EditResult edit_model(const ModelPtr& source, const EditRequest& request,
                      const std::filesystem::path& output, const Progress& progress = {});

}  // namespace litelens
