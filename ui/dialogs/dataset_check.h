#pragma once

#include <QString>

#include "core/dataset/dataset.h"

namespace litelens::ui {

struct CheckedDataset {
  DatasetPtr dataset;  // Null if an answer is missing.
  QString text;
  const char* role = "success";
  bool is_for_twin = false;
};

// Opens the dataset that the form describes, and puts the outcome into words. Slow: call it from a
// job. `asks_about_pixels` says whether the form shows its Pixels row.
CheckedDataset check_dataset(const std::vector<InputSpec>& specs,
                             const std::vector<InputSpec>& twin_specs,
                             const DatasetRequest& request, bool asks_about_pixels,
                             const Progress& progress);

}  // namespace litelens::ui
