#include "app/commands/commands.h"
#include "app/commands/common/model_arguments.h"
#include "core/analysis/inspect/report.h"
#include "core/analysis/targets/gpu/gpu_report.h"

namespace litelens {

Command analyze_command() {
  struct Options {
    ModelArguments model;
    bool gpu = false;
  };
  const auto options = std::make_shared<Options>();
  return {.name = "analyze",
          .summary = "Print the report of TensorFlow's Model Analyzer",
          .arguments = {options->model.path_argument(),
                        options->model.entry_argument(),
                        {"--gpu", &options->gpu, "Add the GPU delegate's warnings and partitions"}},
          .run = [options](const std::stop_token& stop) {
            const ModelPtr model = options->model.open_for(Capability::Report, stop);
            const Progress progress{stop};
            const ReportNotes notes =
                options->gpu ? gpu_report_notes(*model, progress) : ReportNotes();
            print_result(analyzer_report(*model, notes, progress));
            return kExitSuccess;
          }};
}

}  // namespace litelens
