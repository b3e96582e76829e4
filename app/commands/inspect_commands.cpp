#include "app/commands/inspect_commands.h"

#include <algorithm>

#include "app/commands/commands.h"
#include "app/commands/inspect_model_arguments.h"
#include "core/analysis/gpu/gpu_report.h"
#include "core/analysis/inspect/report.h"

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
            const ModelPtr model = options->model.open(stop);
            const Progress progress{stop};
            const ReportNotes notes =
                options->gpu ? gpu_report_notes(*model, progress) : ReportNotes();
            print_result(analyzer_report(*model, notes, progress));
            return kExitSuccess;
          }};
}

void print_columns(const std::vector<std::vector<std::string>>& rows) {
  const auto columns_of = [](const std::string& cell) -> std::size_t {
    return std::ranges::count_if(cell, [](char c) { return (c & 0xC0) != 0x80; });
  };
  std::vector<std::size_t> widths(rows.front().size());
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i)
      widths[i] = std::max(widths[i], columns_of(row[i]));
  }
  for (const auto& row : rows) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      line += row[i];
      if (i + 1 < row.size()) line.append(widths[i] + 2 - columns_of(row[i]), ' ');
    }
    print_result(line + '\n');
  }
}

void add_inspect_commands(std::vector<Command>& commands) {
  for (const auto make :
       {info_command, analyze_command, tensors_command, nodes_command, values_command,
        stats_command, export_command, models_command, files_command}) {
    commands.push_back(make());
  }
}

}  // namespace litelens
