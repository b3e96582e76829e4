#include <algorithm>
#include "app/commands/commands.h"
#include "app/commands/common/weight_arguments.h"
#include "core/base/text.h"
#include "core/formats/export/constant_values.h"

namespace litelens {
namespace {

constexpr std::int64_t kPrintedPieceValues = 1 << 14;

struct ValuesOptions : WeightArguments {
  std::int64_t start = 0;
  std::optional<std::int64_t> count;
};

int run_values(const ValuesOptions& options, const std::stop_token& stop) {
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

}  // namespace

Command values_command() {
  const auto options = std::make_shared<ValuesOptions>();
  return {.name = "values",
          .summary = "Print a constant's values, one a line, row-major",
          .arguments =
              options->around({options->tensor_positional(),
                               {"--start", &options->start, "The first value, counted from 0", "N"},
                               {"--count", &options->count, "At most this many values", "N"}}),
          .run = [options](const std::stop_token& stop) { return run_values(*options, stop); }};
}

}  // namespace litelens
