#pragma once

#include <QObject>
#include <optional>

#include "core/compare/measurement.h"
#include "ui/document/document.h"

namespace litelens::ui {

// What the user asked to compare. One of the two models is the document's.
struct ComparePlan {
  ComparisonPtr comparison;
  DatasetPtr dataset;  // Null to compare the files alone.
  bool dataset_is_for_candidate = false;
};

// A document's comparison: it measures the two models, and keeps the results as they grow.
class CompareRunner : public QObject {
  Q_OBJECT
 public:
  explicit CompareRunner(Document& document);

  void start(const ComparePlan& plan);

  // Pairs the document's model with the one that it was made from, and then starts. The samples
  // were opened for that one, and may be none.
  void start_against(ModelPtr reference, const DocumentDataset& samples);

  // One that was measured before. `measurement` may be null if the plan has no dataset.
  void show(const ComparePlan& plan, MeasurementPtr measurement);

  void cancel() { job_.cancel(); }
  void clear() { start({}); }
  bool is_running() const { return job_.is_running(); }

  // Empty without a comparison.
  const ComparePlan& plan() const { return plan_; }

  // The latest snapshot; null before the first, and without a dataset.
  const MeasurementPtr& measurement() const { return measurement_; }

  // Why the run ended early; empty if it did not.
  const QString& trouble() const { return trouble_; }

  // Whichever of the two belongs to the document's model.
  std::optional<Place> own_place(const std::optional<Place>& reference,
                                 const std::optional<Place>& candidate) const;

  // The samples that were compared, if they were opened for the document's model.
  std::optional<DocumentDataset> own_samples() const;

 signals:
  void plan_changed();
  void measured();
  void finished();

 private:
  void take_measurement(MeasurementPtr measurement);
  void finish(const QString& trouble);

  Document& document_;
  Job job_;
  ComparePlan plan_;
  MeasurementPtr measurement_;
  QString trouble_;
};

}  // namespace litelens::ui
