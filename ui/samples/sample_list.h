#pragma once

#include <optional>

#include "core/compare/measurement.h"
#include "core/predict/predictor.h"

namespace litelens::ui {

struct SampleRow {
  std::size_t sample = 0;
  const OutputAnswer* answer = nullptr;
  const OutputAnswer* other = nullptr;  // The candidate's, beside the reference's.
  std::int32_t truth = kNoClass;
  const Stretch* stretch = nullptr;

  bool is_wrong() const { return truth != kNoClass && truth != best_class(*answer); }
};

enum class SampleOrder { Stretch, Dataset, Wrong, Compared };

// The rows of the Samples panel, and what keeps them alive.
struct SampleList {
  DatasetPtr dataset;
  PredictionsPtr predictions;  // One of the two is set.
  MeasurementPtr measurement;
  std::vector<SampleRow> rows;

  const Labels& labels() const;
};

// A true class and an answer: one cell of the confusion matrix.
using ConfusionCell = std::pair<std::int32_t, std::int32_t>;

// With `cell`, only its samples.
SampleList list_predictions(DatasetPtr dataset, PredictionsPtr predictions, SampleOrder order,
                            std::optional<ConfusionCell> cell);
SampleList list_comparison(DatasetPtr dataset, MeasurementPtr measurement);

}  // namespace litelens::ui
