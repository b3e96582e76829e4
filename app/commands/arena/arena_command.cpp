#include <algorithm>

#include "app/commands/arena/arena_json.h"
#include "app/commands/commands.h"
#include "app/commands/common/model_arguments.h"
#include "app/commands/common/model_json.h"
#include "core/analysis/targets/micro/arena_text.h"
#include "core/base/text.h"

namespace litelens {
namespace {

struct ArenaArguments {
  ModelArguments model;
  bool all = false;
  bool json = false;
};

void print_arena_json(const Model& model, const MicroVerdict& verdict, const micro::Arena& arena) {
  Json summary = json_object({{"model", model.source.label()}});
  add_arena_fields(summary, verdict);
  JsonStream json(summary);
  json.open_list("steps");
  for (const Place& step : arena.steps) json.row(place_json(model, step));
  json.close();
  json.open_list("buffers");
  for (const micro::ArenaBuffer& buffer : arena.buffers) {
    Json row = place_json(model, buffer.place);
    add_fields(row, {{"offset", buffer.offset},
                     {"bytes", buffer.bytes},
                     {"first_step", buffer.first},
                     {"last_step", buffer.last},
                     {"offline", buffer.is_offline}});
    json.row(row);
  }
  json.close();
  json.close();
}

void print_arena_text(const Model& model, const micro::Arena& arena, bool all) {
  print_result(fmt::format("{}\n{}\n\n{:>13} {:>13}  {:<15} {}\n", micro::arena_size_text(arena),
                           micro::arena_peak_text(model, arena), "Offset", "Bytes", "Steps",
                           all ? "Buffer" : "In use at the peak"));
  std::vector<micro::ArenaBuffer> listed = arena.buffers;
  std::erase_if(listed,
                [&](const auto& buffer) { return !all && !buffer.lives_at(arena.peak_step); });
  std::ranges::stable_sort(listed, {}, [&](const micro::ArenaBuffer& buffer) {
    return std::pair(all ? buffer.first : 0, buffer.offset);
  });
  for (const micro::ArenaBuffer& buffer : listed) {
    const std::string steps = buffer.last == micro::kBeforeStart
                                  ? "unused"
                                  : fmt::format("{}-{}", std::max(buffer.first, 0), buffer.last);
    print_result(fmt::format("{:>13} {:>13}  {:<15} {}\n", with_commas(buffer.offset),
                             with_commas(buffer.bytes), steps, micro::buffer_text(model, buffer)));
  }
}

int run_arena(const ArenaArguments& arguments, const std::stop_token& stop) {
  const ModelPtr model = arguments.model.open_for(Capability::Check, stop);
  const MicroVerdict verdict = predict_micro(*model, {}, {stop});
  if (!verdict.arena) {
    fail("{} has no arena, since TFLite Micro cannot run it. {} check --target micro lists all.",
         printable(model->source.label()), missing_arena_text(verdict));
  }
  if (arguments.json) {
    print_arena_json(*model, verdict, *verdict.arena);
  } else {
    print_arena_text(*model, *verdict.arena, arguments.all);
  }
  return kExitSuccess;
}

}  // namespace

Command arena_command() {
  const auto arguments = std::make_shared<ArenaArguments>();
  return {.name = "arena",
          .summary = "Show how TFLite Micro lays out its arena, and where the peak is",
          .arguments = {arguments->model.path_argument(),
                        {"--all", &arguments->all, "List every buffer, not only those at the peak"},
                        {"--json", &arguments->json, "Print JSON, with every buffer"},
                        arguments->model.entry_argument()},
          .run = [arguments](const std::stop_token& stop) { return run_arena(*arguments, stop); }};
}

}  // namespace litelens
