#include <algorithm>
#include "app/commands/commands.h"
#include "app/commands/common/listing.h"
#include "app/commands/common/model_arguments.h"
#include "core/base/text.h"
#include "core/formats/open_model.h"
#include "core/formats/packed_files.h"

namespace litelens {
namespace {

struct FilesOptions {
  ModelArguments model;
  std::string name;
  std::string output;
  std::string folder;
  bool json = false;
};

int run_files(const FilesOptions& options, const std::stop_token& stop) {
  require(options.output.empty() || (!options.name.empty() && options.folder.empty()),
          "--output saves one file: give its NAME, or use --extract DIR alone for all.");
  const Progress progress{stop};
  const ModelPtr model = options.model.entry.empty() ? nullptr : options.model.open(stop);
  const Source source = model ? model->source : open_container(options.model.path, progress);
  std::vector<PackedFile> files = packed_files(source);
  if (!options.name.empty()) {
    std::erase_if(files, [&](const PackedFile& file) {
      return file.name != options.name && printable(file.name) != options.name;
    });
    require(!files.empty(), "{} holds no file named {}. Leave out the name to list its files.",
            printable(source.label()), printable(options.name));
  }
  if (!options.output.empty()) {
    save_packed_file(source, files.front(), options.output, progress);
  } else if (!options.folder.empty()) {
    for (const auto& path : save_packed_files(source, files, options.folder, progress)) {
      print_result(printable(path.string()) + '\n');
    }
  } else if (!options.name.empty() && !options.json) {
    print_result(packed_file_preview(files.front()));
  } else if (files.empty() && !options.json) {
    print_note(fmt::format("{} has no packed files.", source.label()));
  } else {
    std::vector<ModelEntry> entries;
    entries.reserve(files.size());
    for (const PackedFile& file : files) entries.push_back({file.name, file.size});
    print_named_sizes("files", entries, options.json);
  }
  return kExitSuccess;
}

}  // namespace

Command files_command() {
  const auto options = std::make_shared<FilesOptions>();
  return {
      .name = "files",
      .summary = "List, view or save packed files, such as labels",
      .arguments = {options->model.path_argument(),
                    {"NAME", &options->name, "The file to view or save"},
                    {"-o,--output", &options->output, "Save NAME as this file", "FILE"},
                    {"--extract", &options->folder, "Save all, or NAME, into this folder", "DIR"},
                    options->model.entry_argument(),
                    {"--json", &options->json, "List as JSON"}},
      .run = [options](const std::stop_token& stop) { return run_files(*options, stop); }};
}

}  // namespace litelens
