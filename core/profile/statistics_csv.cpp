#include "core/profile/statistics_csv.h"

#include <algorithm>

#include "core/base/text.h"
#include "core/model/affine.h"

namespace litelens {
namespace {

constexpr std::size_t kValueColumns = 4 + kPercentiles.size();

std::string value_cells(const TensorProfile& row) {
  if (row.total == 0) return std::string(kValueColumns, ',');
  const TensorStatistics& statistics = *row.statistics;
  return fmt::format(",{:.9g},{:.9g},{:.7g},{:.7g},{:.7g}", row.min, row.max, statistics.mean,
                     statistics.deviation, fmt::join(statistics.percentiles, ","));
}

std::string extreme_cells(const TensorProfile& row, const Dataset& dataset) {
  if (row.total == 0) return ",,,,";
  const Affine int8 = fit_affine({row.min, row.max}, integer_range(Type::Int8));
  return fmt::format(",{},{},{:.9g},{}",
                     spreadsheet_cell(dataset.sample_name(row.statistics->min_sample)),
                     spreadsheet_cell(dataset.sample_name(row.statistics->max_sample)), int8.scale,
                     int8.zero_point);
}

std::string step_cells(const TensorProfile& row) {
  const auto& steps = row.statistics->steps;
  if (!steps) return ",,,,";
  const auto share = [&](std::uint64_t count) {
    return static_cast<double>(count) / static_cast<double>(row.total);
  };
  return fmt::format(",{:.7g},{:.7g},{},{}", share(steps->at_lowest), share(steps->at_highest),
                     steps->used, steps->available);
}

}  // namespace

std::string statistics_csv(const Profile& profile, const Model& model, const Dataset& dataset) {
  std::vector<const TensorProfile*> rows;
  for (const auto* list : {&profile.tensors, &profile.without_values}) {
    for (const TensorProfile& row : *list) {
      if (row.statistics) rows.push_back(&row);
    }
  }
  std::ranges::sort(rows, {}, &TensorProfile::tensor);
  std::string text = fmt::format(
      "index,name,type,count,min,max,mean,deviation,p{},zeros,nan,inf,min_sample,max_sample,"
      "int8_scale,int8_zero_point,clipped_low,clipped_high,steps_used,steps_available,"
      "min_samples,max_samples\n",
      fmt::join(kPercentiles, ",p"));
  for (const TensorProfile* row : rows) {
    const Tensor& tensor = model.subgraphs.at(profile.subgraph).tensors.at(row->tensor);
    const TensorStatistics& statistics = *row->statistics;
    text += fmt::format("{},{},{},{}{},{},{},{}{}{},{},{}\n", row->tensor,
                        spreadsheet_cell(tensor.name), type_name(tensor.type), row->total,
                        value_cells(*row), statistics.zeros, statistics.nans, statistics.infinities,
                        extreme_cells(*row, dataset), step_cells(*row), statistics.min_samples,
                        statistics.max_samples);
  }
  return text;
}

}  // namespace litelens
