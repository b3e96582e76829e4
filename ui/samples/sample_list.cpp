#include "ui/samples/sample_list.h"

#include <algorithm>

namespace litelens::ui {

const Labels& SampleList::labels() const {
  if (measurement) return *measurement->answers.labels;
  return predictions->reader->labels(predictions->reader->main_output());
}

SampleList list_predictions(DatasetPtr dataset, PredictionsPtr predictions, SampleOrder order,
                            std::optional<ConfusionCell> cell) {
  std::vector<SampleRow> rows;
  rows.reserve(predictions->answers.size());
  for (const auto& answer : predictions->answers) {
    rows.push_back({.sample = answer->sample,
                    .answer = &answer->outputs[predictions->reader->main_output()],
                    .truth = predictions->truth->of(answer->sample)});
  }
  for (const Stretch& stretch : predictions->stretches) {
    const auto row = std::ranges::lower_bound(rows, stretch.sample, {}, &SampleRow::sample);
    if (row != rows.end() && row->sample == stretch.sample) row->stretch = &stretch;
  }
  if (cell) {
    std::erase_if(rows, [&](const SampleRow& row) {
      return ConfusionCell(row.truth, best_class(*row.answer)) != *cell;
    });
  } else if (order == SampleOrder::Wrong) {
    std::erase_if(rows, std::not_fn(&SampleRow::is_wrong));
  } else if (order == SampleOrder::Stretch) {
    const auto others = std::ranges::stable_partition(
        rows, [](const SampleRow& row) { return row.stretch != nullptr; });
    std::ranges::sort(rows.begin(), others.begin(), {}, &SampleRow::stretch);
  }
  return {.dataset = std::move(dataset),
          .predictions = std::move(predictions),
          .rows = std::move(rows)};
}

SampleList list_comparison(DatasetPtr dataset, MeasurementPtr measurement) {
  SampleList list{.dataset = std::move(dataset), .measurement = std::move(measurement)};
  for (const AnswerPair* pair : list.measurement->answers.disagreements_first()) {
    list.rows.push_back({pair->sample, &pair->reference, &pair->candidate});
  }
  return list;
}

}  // namespace litelens::ui
