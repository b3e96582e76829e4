#pragma once

#include <functional>
#include <string>

#include "core/base/progress.h"
#include "core/model/model.h"

namespace litelens {

// Text to weave into the report. Each gives whole printable lines, or nothing; any may be unset.
struct ReportNotes {
  std::function<std::string(int subgraph, int op)> after_operator;
  std::function<std::string(int subgraph)> after_operators;  // Before the subgraph's tensors.
  std::function<std::string()> after_subgraphs;              // Before the signatures.
};

// The report of tf.lite.experimental.Analyzer, with true values in every preview.
std::string analyzer_report(const Model& model, const ReportNotes& notes = {},
                            const Progress& progress = {});

}  // namespace litelens
