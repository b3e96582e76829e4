#pragma once

#include <QObject>
#include <QStringList>

#include "core/analysis/health/edit_request.h"
#include "core/dataset/dataset.h"
#include "core/quantize/options.h"
#include "ui/document/document.h"

namespace litelens::ui {

struct QuantizePlan {
  QuantizeOptions options;
  DatasetPtr dataset;  // May be null.
  std::filesystem::path output;
};

struct WrittenModel {
  std::filesystem::path path;
  QString headline;
  QStringList report;

  // What to compare it on; a null model for no comparison.
  ModelPtr reference;
  DocumentDataset samples;
};

// Writes quantized and edited models from a document's, in the background.
class RewriteRunner : public QObject {
  Q_OBJECT
 public:
  explicit RewriteRunner(Document& document);

  void quantize(const QuantizePlan& plan);
  void edit(const EditRequest& request, const std::filesystem::path& output);
  bool is_running() const { return job_.is_running(); }

  // Without an output before the first.
  const QuantizePlan& last_plan() const { return last_plan_; }

 signals:
  void running_changed();
  void written(const litelens::ui::WrittenModel& model);

 private:
  void start(const QString& title, const QString& failure,
             std::function<WrittenModel(const JobContext&)> work);

  Document& document_;
  Job job_;
  QuantizePlan last_plan_;
};

}  // namespace litelens::ui
