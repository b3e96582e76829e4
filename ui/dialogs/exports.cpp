#include "ui/dialogs/exports.h"

#include <QWidget>

#include "core/analysis/inspect/tensor_table.h"
#include "core/base/atomic_file.h"
#include "core/base/text.h"
#include "core/dataset/serialize.h"
#include "core/formats/export/export.h"
#include "core/formats/instrument/instrument.h"
#include "core/formats/open_model.h"
#include "core/profile/profile_csv.h"
#include "core/profile/profiler.h"
#include "core/profile/statistics_csv.h"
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
  std::function<void()> saved;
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
      [&document, job, path = *path, saved = std::move(task.saved)](const std::string& left_out) {
        job->deleteLater();
        document.announce(QObject::tr("Saved %1").arg(qtext(path.string())));
        if (!left_out.empty()) {
          emit document.jobs().failed(QObject::tr("Saved in Part"), qlines(left_out));
        }
        if (saved) saved();
      },
      [&document, job, title = task.title](const QString& why) {
        job->deleteLater();
        emit document.jobs().failed(title, why);
      });
}

std::string reading_suffix(Reading reading) { return reading == Reading::Stored ? "_stored" : ""; }

}  // namespace

void export_profile_csv(Document& document, QWidget* parent, std::function<void()> saved) {
  run_export(document, parent,
             {QObject::tr("Export Profile CSV"),
              path_beside_model(document.model(), kProfileSuffix), QObject::tr("CSV (*.csv)"),
              [profile = document.profiling().profile](const Model&, const Path& path,
                                                       const Progress& progress) {
                const std::string text = profile_csv(*profile);
                progress.check();
                write_file(path, text);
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
  if (selection.tensor != kNone) return underlying_constant(graph, selection.tensor);
  if (selection.op == kNone) return kNone;
  int largest = kNone;
  for (const int input : graph.operators[selection.op].inputs) {
    const int constant = input == kNone ? kNone : underlying_constant(graph, input);
    if (constant == kNone) continue;
    if (largest == kNone || graph.tensors[constant].bytes() > graph.tensors[largest].bytes()) {
      largest = constant;
    }
  }
  return largest;
}

void export_selected_tensor(Document& document, QWidget* parent, Reading reading) {
  const int tensor = exportable_tensor(document);
  if (tensor == kNone) return;
  run_export(
      document, parent,
      {QObject::tr("Export Tensor %1").arg(tensor),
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
