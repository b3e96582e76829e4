#pragma once

#include "core/compare/comparison.h"
#include "core/dataset/dataset.h"

namespace litelens::ui {

// What the user asked to compare. One of the two models is the document's.
struct ComparePlan {
  ComparisonPtr comparison;
  DatasetPtr dataset;  // Null to compare the files alone.
  bool dataset_is_for_candidate = false;
};

}  // namespace litelens::ui
