#include "app/commands/commands.h"
#include "app/commands/common/graph_arguments.h"

#include <algorithm>

#include "app/commands/common/progress_bar.h"
#include "app/commands/common/run_flags.h"
#include "core/base/atomic_file.h"
#include "core/base/file_name.h"
#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/formats/instrument/instrument.h"
#include "core/formats/open_model.h"
#include "core/profile/profile_csv.h"
#include "core/profile/profiler.h"
#include "core/profile/statistics_csv.h"

namespace litelens {
namespace {

struct ProfileFlags {
  GraphArguments graph;
  RunFlags run;
  ProfileOptions options;
  std::string output;
  std::string statistics;
  std::optional<bool> instrument;
  std::string instrumented_name;
};

// Empty where the file is not asked for.
struct ProfileOutputs {
  std::filesystem::path profile;
  std::filesystem::path statistics;
  std::filesystem::path instrumented;

  ProfileOutputs(const ProfileFlags& flags, const Model& model) : statistics(flags.statistics) {
    const auto or_beside_model = [&](const std::string& given, std::string_view suffix) {
      return given.empty() ? path_beside_model(model, suffix) : std::filesystem::path(given);
    };
    profile = flags.output == "-" ? "/dev/stdout" : or_beside_model(flags.output, kProfileSuffix);
    if (flags.statistics == "-") statistics = "/dev/stdout";
    if (flags.instrument.value_or(!flags.instrumented_name.empty())) {
      instrumented = or_beside_model(flags.instrumented_name, kInstrumentedSuffix);
    }
  }

  void refuse_clashes(const Model& model, const Dataset& dataset) const {
    std::vector<std::filesystem::path> taken;
    for (const auto* path : {&profile, &statistics, &instrumented}) {
      if (path->empty()) continue;
      refuse_to_overwrite_model(*path, model);
      dataset.refuse_to_overwrite(*path);
      std::error_code error;
      if (std::filesystem::is_character_file(*path, error)) continue;
      const std::filesystem::path real = real_path(*path);
      require(std::ranges::find(taken, real) == taken.end(),
              "{} is named for two outputs; give each its own file", path->string());
      taken.push_back(real);
    }
  }
};

void dump_instrumented(const Model& model, int subgraph, const std::filesystem::path& path,
                       const std::stop_token& stop) {
  write_instrumented_model(model, subgraph, profiled_tensors(model.subgraphs[subgraph]), path,
                           {stop});
  print_note("Wrote the instrumented model to " + path.string());
}

Profile profile_with_bar(const ModelPtr& model, const Dataset& dataset,
                         const ProfileOptions& options, const std::stop_token& stop) {
  const auto start = std::chrono::steady_clock::now();
  RunProgress last;
  Profile profile;
  {
    ProgressBar bar;
    const auto show = [&](const RunProgress& progress) {
      last = progress;
      bar.show(fmt::format("Pass {} of {}", last.pass, last.passes), last.done, last.total);
    };
    profile = run_profile(model, dataset, options, {stop, show});
  }
  const auto& told = dataset.warnings();  // With the binding.
  for (const std::string& warning : profile.warnings) {
    if (std::ranges::count(told, warning) == 0) print_note("warning: " + warning);
  }
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  print_note(fmt::format(
      "Profiled {} over {} in {:.2f} s ({}, {})", counted(profile.tensors.size(), "tensor"),
      counted(profile.samples, "sample"), elapsed.count(),
      last.passes == 1 ? "one pass" : "two passes", counted(last.threads, "thread")));
  return profile;
}

int run_profile_command(ProfileFlags& flags, const std::stop_token& stop) {
  ProfileOptions& options = flags.options;
  require(options.bins >= 1 && options.bins <= limits::kHistogramBins,
          "--histogram-num-bins takes 1 to {}, not {}", limits::kHistogramBins, options.bins);
  options.threads = flags.run.options.threads;
  options.keep_state = flags.run.options.keep_state;
  const ModelPtr model = flags.graph.open(stop);
  options.subgraph = flags.graph.subgraph_of(*model);
  options.statistics = !flags.statistics.empty();
  const ProfileOutputs outputs(flags, *model);
  if (!outputs.instrumented.empty() && !flags.run.dataset.names_a_dataset()) {
    refuse_to_overwrite_model(outputs.instrumented, *model);
    dump_instrumented(*model, options.subgraph, outputs.instrumented, stop);
    print_note("No dataset was given, so there is no profile.");
    return kExitSuccess;
  }
  const Dataset dataset = flags.run.open_dataset_for(*model, options.subgraph, stop);
  outputs.refuse_clashes(*model, dataset);

  // A place that cannot be written fails now, not after the run.
  AtomicFile profile_file(outputs.profile);
  std::optional<AtomicFile> statistics_file;
  if (options.statistics) statistics_file.emplace(outputs.statistics);
  if (!outputs.instrumented.empty())
    dump_instrumented(*model, options.subgraph, outputs.instrumented, stop);

  const Profile profile = profile_with_bar(model, dataset, options, stop);
  write_profile_csv(profile, profile_file);
  profile_file.commit();
  print_note("Wrote the profile to " + outputs.profile.string());
  if (statistics_file) {
    statistics_file->write(statistics_csv(profile, *model, dataset));
    statistics_file->commit();
    print_note("Wrote the statistics to " + outputs.statistics.string());
  }
  return kExitSuccess;
}

}  // namespace

Command profile_command() {
  const auto flags = std::make_shared<ProfileFlags>();
  Command command{
      .name = "profile",
      .summary = "Run a dataset through a model and write each activation's range and histogram.",
      .run = [flags](const std::stop_token& stop) { return run_profile_command(*flags, stop); },
      .footer =
          "The profile has one line per activation: index,min,max,count_1,...,count_n,\n"
          "Example: --input model.tflite --dataset photos --normalize 0..1 --stats stats.csv"};
  flags->graph.add_to(command);
  ProfileOptions& options = flags->options;
  command.arguments.insert(
      command.arguments.end(),
      {{"-o,--output", &flags->output,
        "The profile, or - for stdout (default: <model stem>_profile.csv beside the model)",
        "FILE"},
       {"--histogram-num-bins", &options.bins, "Bins in each histogram (default: 256)", "N"},
       {"--stats", &flags->statistics, "Also write a table of statistics, with a header", "FILE"},
       {"--single-pass", &options.single_pass,
        "Run the dataset once: exact ranges and totals, close counts"},
       {"--dump-instrumented-model", &flags->instrument,
        "Also write the model with every profiled tensor as an output", "[true|false]"},
       {"--dump-instrumented-model-name", &flags->instrumented_name,
        "That model's file (default: <model stem>_instrumented.tflite)", "FILE"}});
  flags->run.add_to(command);
  return command;
}

}  // namespace litelens
