#include <algorithm>
#include <cmath>
#include "app/commands/commands.h"
#include "app/commands/common/json.h"
#include "app/commands/common/weight_arguments.h"
#include "core/analysis/inspect/buffer_size.h"
#include "core/analysis/inspect/overview.h"
#include "core/analysis/inspect/statistics.h"
#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/formats/export/constant_values.h"
#include "core/model/numbering.h"

namespace litelens {
namespace {

constexpr std::uint64_t kHistogramBarWidth = 40;

struct StatsOptions : WeightArguments {
  int bins = 20;
  std::optional<int> axis;
  bool json = false;
};

void write_statistics_json(const ValueStatistics& statistics, int index, const Tensor& tensor,
                           bool raw) {
  Json channels;
  if (statistics.channel_axis != kNone) {
    channels = json_object(
        {{"axis", statistics.channel_axis},
         {"min", json_array(statistics.channels, [](const auto& range) { return range.min; })},
         {"max", json_array(statistics.channels, [](const auto& range) { return range.max; })}});
  }
  print_json(json_object(
      {{"index", index},
       {"name", tensor.name},
       {"raw", raw},
       {"count", statistics.count},
       {"min", statistics.min},
       {"max", statistics.max},
       {"mean", statistics.mean},
       {"deviation", statistics.deviation},
       {"zeros", statistics.zeros},
       {"stored_values", tensor.sparsity ? tensor.sparsity->stored_values : statistics.count},
       {"at_limits", statistics.at_limits},
       {"nans", statistics.nans},
       {"infinities", statistics.infinities},
       {"histogram", json_object({{"min", statistics.histogram_range.min},
                                  {"max", statistics.histogram_range.max},
                                  {"counts", statistics.histogram}})},
       {"channels", std::move(channels)}}));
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
      .title = fmt::format("Tensor {} ({})", tensor_number(index), printable(tensor.name)),
      .rows = {{"Values", fmt::format("{} ({} {}){}", with_commas(statistics.count),
                                      shape_text(tensor.shape), type_name(tensor.type), meaning)},
               {"Min", number(statistics.min)},
               {"Max", number(statistics.max)},
               {"Mean", number(statistics.mean)},
               {"Deviation", number(statistics.deviation)},
               {"Zeros", share(statistics.zeros)}}};
  if (tensor.sparsity) summary.rows.push_back({"Sparse", sparsity_text(tensor)});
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

int run_stats(const StatsOptions& options, const std::stop_token& stop) {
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

}  // namespace

Command stats_command() {
  const auto options = std::make_shared<StatsOptions>();
  return {.name = "stats",
          .summary = "Show a constant's statistics, histogram and channel ranges",
          .arguments = options->around(
              {options->tensor_positional(),
               {"--bins", &options->bins, "Histogram bins (default 20; 0 for none)", "N"},
               {"--axis", &options->axis, "The channel axis (default: output channels)", "N"},
               {"--json", &options->json, "Print JSON"}}),
          .run = [options](const std::stop_token& stop) { return run_stats(*options, stop); }};
}

}  // namespace litelens
