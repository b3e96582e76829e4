#include <algorithm>

#include "app/commands/inspect_commands.h"
#include "app/commands/inspect_model_arguments.h"
#include "core/base/text.h"
#include "core/formats/open_model.h"
#include "core/formats/packed_files.h"

// The commands about containers: `models` and `files`.
namespace litelens {
namespace {

struct ContainerOptions {
  ModelArguments model;
  std::string name;
  std::string output;
  std::string folder;
  bool json = false;
};

void print_named_sizes(const char* key, const std::vector<ModelEntry>& entries, bool as_json) {
  if (as_json) {
    JsonWriter json;
    json.object().key(key).array();
    for (const ModelEntry& entry : entries) {
      json.object().field("name", entry.name).field("bytes", entry.bytes).end();
    }
    json.end().end();
    return;
  }
  std::vector<std::vector<std::string>> rows{{"bytes", "name"}};
  for (const ModelEntry& entry : entries) {
    rows.push_back({with_commas(entry.bytes),
                    entry.name.empty() ? "(the file itself)" : printable(entry.name)});
  }
  print_columns(rows);
}

int run_files(const ContainerOptions& options, const std::stop_token& stop) {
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

Command models_command() {
  const auto options = std::make_shared<ContainerOptions>();
  return {.name = "models",
          .summary = "List the models inside an archive or app, for --entry",
          .arguments = {options->model.path_argument(), {"--json", &options->json, "Print JSON"}},
          .run = [options](const std::stop_token& stop) {
            print_named_sizes("models", list_models(options->model.path, {stop}), options->json);
            return kExitSuccess;
          }};
}

Command files_command() {
  const auto options = std::make_shared<ContainerOptions>();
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
