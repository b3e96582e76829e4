#include "ui/dialogs/exports.h"

#include <QWidget>

#include "core/analysis/inspect/tensor_table.h"
#include "core/base/atomic_file.h"
#include "core/base/text.h"
#include "core/dataset/serialize.h"
#include "core/formats/export/export.h"
#include "core/formats/instrument/instrument.h"
#include "core/formats/open_model.h"
#include "core/model/numbering.h"
#include "core/predict/predictions_csv.h"
#include "core/profile/profile_csv.h"
#include "core/profile/profiler.h"
#include "core/profile/statistics_csv.h"
#include "core/run/capture.h"
#include "core/saved/analysis.h"
#include "core/saved/analysis_file.h"
#include "ui/theme/prompts.h"
#include "ui/theme/text.h"

namespace litelens::ui {
namespace {

using Path = std::filesystem::path;

struct ExportTask {
  QString title;
  Path suggestion;
  QString filters;

  // Runs on another thread, and returns what was left out, if anything.
  std::function<std::string(const Model&, const Path&, const Progress&)> write;
  std::function<void(const Path&)> saved;
  QString remark_title = QObject::tr("Saved in Part");
};

void run_export(Document& document, QWidget* parent, ExportTask task) {
  const auto path = ask_save_path(parent, task.title, task.suggestion, task.filters);
  if (!path) return;
  // A job of its own, so that a second export does not stop the first.
  auto* job = new Job(document.jobs(), &document);
  QObject::connect(job, &Job::cancelled, job, &QObject::deleteLater);
  job->start(
      QObject::tr("Writing %1").arg(qtext(path->filename().string())),
      [model = document.model_ptr(), guard = document.overwrite_guard(), path = *path,
       write = std::move(task.write)](const JobContext& context) {
        guard(path);
        return write(*model, path, context);
      },
      [&document, job, path = *path, saved = std::move(task.saved),
       remark_title = task.remark_title](const std::string& left_out) {
        job->deleteLater();
        document.announce(QObject::tr("Saved %1").arg(qtext(path.string())));
        if (!left_out.empty()) {
          emit document.jobs().failed(remark_title, qlines(left_out));
        }
        if (saved) saved(path);
      },
      [&document, job, title = task.title](const QString& why) {
        job->deleteLater();
        emit document.jobs().failed(title, why);
      });
}

std::string reading_suffix(Reading reading) { return reading == Reading::Stored ? "_stored" : ""; }

// For the current sample.
void export_activation(Document& document, QWidget* parent, int tensor, Reading reading) {
  const std::size_t sample = document.current_sample();
  run_export(document, parent,
             {QObject::tr("Export Tensor %1 for Sample %2")
                  .arg(qtext(tensor_number(tensor)))
                  .arg(sample + 1),
              document.suggested_path(fmt::format("_sample_{}_tensor_{}{}.npy", sample + 1, tensor,
                                                  reading_suffix(reading))),
              QObject::tr("NumPy (*.npy);;CSV (*.csv)"),
              [compiled = document.compiled(), samples = document.samples(), sample, tensor,
               reading](const Model& model, const Path& path, const Progress& progress) {
                const CapturedTensor captured =
                    capture_tensor(compiled, samples.subgraph, tensor, *samples.dataset, sample,
                                   samples.keep_state, progress.stop);
                export_values(model, captured.values(), path, reading, progress);
                return std::string();
              }});
}

}  // namespace

void export_profile_csv(Document& document, QWidget* parent, std::function<void()> saved) {
  run_export(document, parent,
             {QObject::tr("Export Profile CSV"),
              path_beside_model(document.model(), kProfileSuffix), QObject::tr("CSV (*.csv)"),
              [profile = document.profiling().profile](const Model&, const Path& path,
                                                       const Progress& progress) {
                AtomicFile file(path);
                write_profile_csv(*profile, file);
                progress.check();
                file.commit();
                return std::string();
              },
              [saved = std::move(saved)](const Path&) { saved(); }});
}

void export_analysis(Document& document, QWidget* parent, const Analysis& analysis,
                     const Path& last_saved, std::function<void(const Path&)> saved) {
  run_export(
      document, parent,
      {QObject::tr("Save Analysis"),
       last_saved.empty() ? path_beside_model(document.model(), kAnalysisExtension) : last_saved,
       QObject::tr("LiteLens analysis (*%1)").arg(qtext(kAnalysisExtension)),
       [analysis](const Model&, const Path& path, const Progress& progress) {
         AtomicFile file(path);
         save_analysis(analysis, path, file, progress);
         return std::string();
       },
       std::move(saved)});
}

void export_profile_statistics(Document& document, QWidget* parent) {
  run_export(document, parent,
             {QObject::tr("Export Profile Statistics"), document.suggested_path("_statistics.csv"),
              QObject::tr("CSV (*.csv)"),
              [profiling = document.profiling()](const Model& model, const Path& path,
                                                 const Progress& progress) {
                const auto text = statistics_csv(*profiling.profile, model, *profiling.dataset);
                progress.check();
                write_file(path, text);
                return std::string();
              }});
}

void export_predictions(Document& document, QWidget* parent) {
  run_export(
      document, parent,
      {QObject::tr("Export Predictions"), document.suggested_path(kPredictionsSuffix),
       QObject::tr("CSV (*.csv)"),
       [all = document.predicting()](const Model&, const Path& path, const Progress& progress) {
         AtomicFile file(path);
         file.write(kPredictionsHeader);
         for (const auto& answer : all.predictions->answers) {
           progress.step(answer->sample, all.samples.dataset->size());
           file.write(
               predictions_csv_lines(*all.predictions, *all.samples.dataset, *answer, SIZE_MAX));
         }
         file.commit();
         return std::string();
       }});
}

void export_instrumented_model(Document& document, QWidget* parent) {
  run_export(document, parent,
             {QObject::tr("Export Instrumented Model"),
              path_beside_model(document.model(), kInstrumentedSuffix),
              QObject::tr("TensorFlow Lite (*.tflite)"),
              [subgraph = document.subgraph()](const Model& model, const Path& path,
                                               const Progress& progress) {
                write_instrumented_model(
                    model, subgraph, profiled_tensors(model.subgraphs[subgraph]), path, progress);
                return std::string();
              }});
}

void export_code(Document& document, QWidget* parent, const CodeTarget& target) {
  const auto& signatures = document.model().signatures;
  const bool is_callable =
      target.calls_signatures &&
      std::ranges::count(signatures, document.subgraph(), &Signature::subgraph) > 0;
  run_export(document, parent,
             {.title = QObject::tr("Export Code for %1").arg(qtext(target.name)),
              .suggestion = document.suggested_path("").parent_path() /
                            suggested_code_name(document.model(), target),
              .filters = QObject::tr("Source code (*%1)").arg(qtext(target.extension)),
              .write =
                  [&target, subgraph = is_callable ? document.subgraph() : 0](
                      const Model& model, const Path& path, const Progress& progress) {
                    return fmt::to_string(
                        fmt::join(save_code(model, target, subgraph, path, progress), "\n"));
                  },
              .remark_title = QObject::tr("Saved, with Notes")});
}

void export_raw_samples(Document& document, QWidget* parent, const DatasetPtr& dataset) {
  run_export(document, parent,
             {QObject::tr("Name a New Folder for the Raw Files"),
              document.suggested_path("_samples"), QObject::tr("New folder (*)"),
              [dataset](const Model&, const Path& path, const Progress& progress) {
                std::vector<std::string> skipped;
                serialize_dataset(*dataset, path, progress, &skipped);
                return fmt::to_string(fmt::join(skipped, "\n"));
              }});
}

int exportable_tensor(const Document& document) {
  const Subgraph& graph = document.graph();
  const Selection& selection = document.selection();
  const auto if_computed = [&](int tensor) {
    return document.dataset() && graph.tensors[tensor].is_activation ? tensor : kNone;
  };
  if (selection.tensor != kNone) {
    const int constant = underlying_constant(graph, selection.tensor);
    return constant != kNone ? constant : if_computed(selection.tensor);
  }
  if (selection.op == kNone) return kNone;
  int largest = kNone;
  for (const int input : graph.operators[selection.op].inputs) {
    const int constant = input == kNone ? kNone : underlying_constant(graph, input);
    if (constant == kNone) continue;
    if (largest == kNone || graph.tensors[constant].bytes() > graph.tensors[largest].bytes()) {
      largest = constant;
    }
  }
  const std::vector<int>& results = graph.operators[selection.op].outputs;
  return largest != kNone || results.empty() ? largest : if_computed(results[0]);
}

void export_selected_tensor(Document& document, QWidget* parent, Reading reading) {
  const int tensor = exportable_tensor(document);
  if (tensor == kNone) return;
  if (document.graph().tensors[tensor].is_activation)
    return export_activation(document, parent, tensor, reading);
  run_export(
      document, parent,
      {QObject::tr("Export Tensor %1").arg(qtext(tensor_number(tensor))),
       document.suggested_path(fmt::format("_tensor_{}{}.npy", tensor, reading_suffix(reading))),
       QObject::tr("NumPy (*.npy);;CSV (*.csv)"),
       [subgraph = document.subgraph(), tensor, reading](const Model& model, const Path& path,
                                                         const Progress& progress) {
         export_tensor(model, subgraph, tensor, path, reading, progress);
         return std::string();
       }});
}

void export_all_tensors(Document& document, QWidget* parent, Reading reading) {
  run_export(
      document, parent,
      {QObject::tr("Export All Tensors"), document.suggested_path(reading_suffix(reading) + ".npz"),
       QObject::tr("NumPy archive (*.npz);;HDF5 (*.h5)"),
       [subgraph = document.subgraph(), reading](const Model& model, const Path& path,
                                                 const Progress& progress) {
         const auto summary = export_subgraph(model, subgraph, path, reading, progress);
         if (summary.skipped.empty()) return std::string();
         return fmt::format("{} was saved without the values of {}:\n{}", path.string(),
                            counted(summary.skipped.size(), "constant"),
                            fmt::join(summary.skipped, "\n"));
       }});
}

void export_tensor_table(Document& document, QWidget* parent) {
  run_export(document, parent,
             {QObject::tr("Export Tensor Table"), document.suggested_path("_tensors.csv"),
              QObject::tr("CSV (*.csv)"),
              [subgraph = document.subgraph()](const Model& model, const Path& path,
                                               const Progress& progress) {
                AtomicFile file(path);
                write_tensor_table_csv(model.subgraphs[subgraph], [&](std::string_view piece) {
                  progress.check();
                  file.write(piece);
                });
                file.commit();
                return std::string();
              }});
}

}  // namespace litelens::ui
