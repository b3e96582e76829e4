#include <algorithm>

#include "app/commands/inspect_commands.h"
#include "app/commands/inspect_model_arguments.h"
#include "core/analysis/inspect/overview.h"
#include "core/analysis/inspect/statistics.h"
#include "core/analysis/inspect/tensor_table.h"
#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/formats/export/constant_values.h"
#include "core/formats/export/export.h"

// The commands that read weights: `values`, `stats` and `export`.
namespace litelens {
namespace {

constexpr std::int64_t kPrintedPieceValues = 1 << 14;
constexpr std::uint64_t kHistogramBarWidth = 40;

struct WeightOptions {
  ModelArguments model;
  std::string tensor;
  bool raw = false;
  std::int64_t start = 0;
  std::optional<std::int64_t> count;
  int bins = 20;
  std::optional<int> axis;
  bool json = false;
  std::string output;

  Reading reading() const { return raw ? Reading::Stored : Reading::Real; }

  int tensor_in(const Model& opened) const {
    const Subgraph& graph = opened.subgraphs[model.subgraph_of(opened)];
    try {
      return find_tensor(graph, tensor);
    } catch (const Error& error) {
      fail("{}: {}", printable(opened.source.label()), error.what());
    }
  }
};

int run_values(const WeightOptions& options, const std::stop_token& stop) {
  require(options.start >= 0 && options.count.value_or(0) >= 0,
          "--start and --count cannot be negative.");
  const ModelPtr model = options.model.open(stop);
  const int tensor = options.tensor_in(*model);
  const TensorValues values =
      constant_values(*model, options.model.subgraph_of(*model), tensor, options.reading());
  require(options.start < std::max<std::int64_t>(values.size(), 1),
          "--start {} is past the end: tensor {} has {}, numbered from 0.", options.start, tensor,
          counted(values.size(), "value"));
  const std::int64_t end =
      options.start + std::min(options.count.value_or(INT64_MAX), values.size() - options.start);
  for (std::int64_t start = options.start; start < end; start += kPrintedPieceValues) {
    Progress{stop}.check();
    const std::int64_t count = std::min(kPrintedPieceValues, end - start);
    std::string lines;
    for (std::int64_t i = start; i < start + count; ++i) {
      const std::string text = values.text(i, options.reading());
      lines.append(values.type() == Type::String ? printable(text) : text) += '\n';
    }
    model->require_unchanged();
    model->release(values.backing(start, count));
    print_result(lines);
  }
  return kExitSuccess;
}

void write_statistics_json(const ValueStatistics& statistics, int index, const Tensor& tensor,
                           bool raw) {
  JsonWriter json;
  json.object()
      .field("index", index)
      .field("name", tensor.name)
      .field("raw", raw)
      .field("count", statistics.count)
      .field("min", statistics.min)
      .field("max", statistics.max)
      .field("mean", statistics.mean)
      .field("deviation", statistics.deviation)
      .field("zeros", statistics.zeros)
      .field("at_limits", statistics.at_limits)
      .field("nans", statistics.nans)
      .field("infinities", statistics.infinities);
  json.key("histogram").object().field("min", statistics.histogram_range.min);
  json.field("max", statistics.histogram_range.max).field("counts", statistics.histogram).end();
  json.key("channels");
  if (statistics.channel_axis == kNone) {
    json.null().end();
    return;
  }
  json.object().field("axis", statistics.channel_axis).key("min").array();
  for (const auto& range : statistics.channels) json.value(range.min);
  json.end().key("max").array();
  for (const auto& range : statistics.channels) json.value(range.max);
  json.end().end().end();
}

std::vector<OverviewSection> statistics_sections(const ValueStatistics& statistics, int index,
                                                 const Tensor& tensor, bool raw) {
  const auto number = [](double value) { return fmt::format("{:.7g}", value); };
  const auto share = [&](std::int64_t part) {
    return fmt::format("{} ({:.2f}%)", with_commas(part), 100 * statistics.share(part));
  };
  const char* meaning = tensor.type == Type::String ? ", as lengths"
                        : is_complex(tensor.type)   ? ", as magnitudes"
                        : !tensor.is_quantized()    ? ""
                        : raw                       ? ", as stored"
                                                    : ", dequantized";
  OverviewSection summary{
      .title = fmt::format("Tensor {} ({})", index, printable(tensor.name)),
      .rows = {{"Values", fmt::format("{} ({} {}){}", with_commas(statistics.count),
                                      shape_text(tensor.shape), type_name(tensor.type), meaning)},
               {"Min", number(statistics.min)},
               {"Max", number(statistics.max)},
               {"Mean", number(statistics.mean)},
               {"Deviation", number(statistics.deviation)},
               {"Zeros", share(statistics.zeros)}}};
  if (statistics.at_limits) summary.rows.push_back({"At the limits", share(*statistics.at_limits)});
  if (statistics.nans > 0) summary.rows.push_back({"NaN", share(statistics.nans)});
  if (statistics.infinities > 0) summary.rows.push_back({"Infinite", share(statistics.infinities)});

  OverviewSection histogram{.title = "Histogram, by each bin's lower edge"};
  const auto& counts = statistics.histogram;
  const std::uint64_t tallest =
      counts.empty() ? 1 : std::max<std::uint64_t>(1, std::ranges::max(counts));
  const auto [low, high] = statistics.histogram_range;
  for (std::size_t i = 0; i < counts.size(); ++i) {
    const double edge =
        std::lerp(low, high, static_cast<double>(i) / static_cast<double>(counts.size()));
    const std::string bar((counts[i] * kHistogramBarWidth + tallest - 1) / tallest, '#');
    histogram.rows.push_back(
        {number(edge), fmt::format("{:{}}  {}", bar, kHistogramBarWidth, with_commas(counts[i]))});
  }
  OverviewSection channels{.title = fmt::format("Channels along axis {}", statistics.channel_axis)};
  for (const auto& range : statistics.channels) {
    channels.rows.push_back(
        {std::to_string(channels.rows.size()), number(range.min) + " to " + number(range.max)});
  }
  // The channels, which can run to thousands of lines, must not scroll the summary away.
  std::vector<OverviewSection> sections{std::move(channels), std::move(histogram),
                                        std::move(summary)};
  std::erase_if(sections, [](const OverviewSection& section) { return section.rows.empty(); });
  return sections;
}

int run_stats(const WeightOptions& options, const std::stop_token& stop) {
  require(options.bins >= 0 && options.bins <= limits::kHistogramBins,
          "--bins takes a number from 0 to {}.", limits::kHistogramBins);
  const ModelPtr model = options.model.open(stop);
  const int subgraph = options.model.subgraph_of(*model);
  const int index = options.tensor_in(*model);
  const Subgraph& graph = model->subgraphs[subgraph];
  const Tensor& tensor = graph.tensors[index];
  require(!options.axis || (*options.axis >= 0 && *options.axis < std::ssize(tensor.shape)),
          "tensor {} has the shape {}, so there is no axis {}. Axes are numbered from 0.", index,
          shape_text(tensor.shape), options.axis.value_or(0));
  const ValueStatistics statistics =
      value_statistics(constant_values(*model, subgraph, index, options.reading()),
                       {options.reading(), options.bins,
                        options.axis.value_or(channel_axis_of(graph, index)), model.get()},
                       {stop});
  model->require_unchanged();
  if (options.json) {
    write_statistics_json(statistics, index, tensor, options.raw);
  } else {
    print_result(sections_text(statistics_sections(statistics, index, tensor, options.raw)));
  }
  return kExitSuccess;
}

int run_export(const WeightOptions& options, const std::stop_token& stop) {
  const ModelPtr model = options.model.open(stop);
  const int subgraph = options.model.subgraph_of(*model);
  if (!options.tensor.empty()) {
    const int tensor = options.tensor_in(*model);
    export_tensor(*model, subgraph, tensor, options.output, options.reading(), {stop});
    print_note(fmt::format("Wrote tensor {} to {}.", tensor, options.output));
    return kExitSuccess;
  }
  const ExportSummary summary =
      export_subgraph(*model, subgraph, options.output, options.reading(), {stop});
  for (const std::string& reason : summary.skipped) print_note("Left out: " + reason);
  print_note(
      fmt::format("Wrote {} to {}.", counted(summary.constants, "constant"), options.output));
  if (model->subgraphs.size() > 1 && !options.model.subgraph) {
    print_note(fmt::format("That is subgraph 0 of {}; --subgraph N exports another.",
                           model->subgraphs.size()));
  }
  return kExitSuccess;
}

Command weight_command(std::string name, std::string summary,
                       const std::shared_ptr<WeightOptions>& options,
                       int (*run)(const WeightOptions&, const std::stop_token&),
                       std::vector<Command::Argument> arguments) {
  arguments.insert(arguments.begin(), options->model.path_argument());
  arguments.insert(arguments.end(),
                   {{"--raw", &options->raw, "Stored values, not dequantized ones"},
                    options->model.entry_argument(),
                    options->model.subgraph_argument()});
  return {std::move(name), std::move(summary), std::move(arguments),
          [options, run](const std::stop_token& stop) { return run(*options, stop); }};
}

Command::Argument tensor_positional(WeightOptions& options) {
  return {.name = "TENSOR",
          .target = &options.tensor,
          .help = "A constant's index or name",
          .required = true};
}

}  // namespace

Command values_command() {
  const auto options = std::make_shared<WeightOptions>();
  return weight_command("values", "Print a constant's values, one a line, row-major", options,
                        run_values,
                        {tensor_positional(*options),
                         {"--start", &options->start, "The first value, counted from 0", "N"},
                         {"--count", &options->count, "At most this many values", "N"}});
}

Command stats_command() {
  const auto options = std::make_shared<WeightOptions>();
  return weight_command(
      "stats", "Show a constant's statistics, histogram and channel ranges", options, run_stats,
      {tensor_positional(*options),
       {"--bins", &options->bins, "Histogram bins (default 20; 0 for none)", "N"},
       {"--axis", &options->axis, "The channel axis (default: output channels)", "N"},
       {"--json", &options->json, "Print JSON"}});
}

Command export_command() {
  const auto options = std::make_shared<WeightOptions>();
  return weight_command(
      "export", "Write weights as .npy, .csv, .npz or .h5", options, run_export,
      {{"-o,--output", &options->output, ".npy or .csv for one tensor; .npz or .h5 for all", "FILE",
        true},
       {"--tensor", &options->tensor, "One constant, by index or name", "TENSOR"}});
}

}  // namespace litelens
