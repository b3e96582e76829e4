#pragma once

#include "core/analysis/inspect/statistics.h"
#include "core/profile/profile.h"
#include "ui/plots/histogram_plot.h"

namespace litelens {
class Dataset;
}

namespace litelens::ui {

struct Figure {
  QString label;
  QString value;
  bool alarming = false;
  bool minor = false;  // Left out where there is little room.
};

// What the histogram panel shows of one tensor.
struct Distribution {
  HistogramSeries series;
  std::vector<HistogramMarker> markers;
  std::vector<Figure> figures;
};

Distribution constant_distribution(const Tensor& tensor, const ValueStatistics& statistics,
                                   Reading reading);

// `dataset` names the samples that gave the extremes, and may be null.
Distribution activation_distribution(const Tensor& tensor, const TensorProfile& profile,
                                     const Dataset* dataset);

}  // namespace litelens::ui
