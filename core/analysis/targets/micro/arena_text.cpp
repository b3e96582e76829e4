#include "core/analysis/targets/micro/arena_text.h"

#include <fmt/format.h>

#include "core/base/text.h"
#include "core/model/numbering.h"

namespace litelens::micro {
namespace {

std::string of_subgraph_text(const Place& place) {
  return place.subgraph == 0 ? "" : fmt::format(" of subgraph {}", place.subgraph);
}

}  // namespace

std::string arena_size_text(const Arena& arena) {
  return fmt::format(
      "Declare an arena of {} bytes: {} for activations and scratch (head), {} that persist "
      "(tail), and {} for loading and to spare.",
      with_commas(arena.bytes), with_commas(arena.head), with_commas(arena.tail),
      with_commas(arena.bytes - arena.head - arena.tail));
}

std::string arena_peak_text(const Model& model, const Arena& arena) {
  return fmt::format("The peak is at {}, with {} in use.",
                     step_text(model, arena.steps[arena.peak_step]),
                     counted(arena.peak_bytes, "byte"));
}

std::string step_text(const Model& model, const Place& step) {
  if (step.op == kNone) return "the start" + of_subgraph_text(step);
  return fmt::format("{}{}, {}", node_number(step.op), of_subgraph_text(step),
                     printable(model.subgraphs[step.subgraph].operators[step.op].name));
}

std::string buffer_text(const Model& model, const ArenaBuffer& buffer) {
  const Place& place = buffer.place;
  if (buffer.is_scratch()) return "scratch of " + step_text(model, place);
  const std::string& name = model.subgraphs[place.subgraph].tensors[place.tensor].name;
  const std::string_view shown = first_characters(name, 60);
  return fmt::format("tensor {}{}{}{}{}", tensor_number(place.tensor), of_subgraph_text(place),
                     name.empty() ? "" : ", ", printable(shown),
                     shown.size() < name.size() ? "…" : "");
}

}  // namespace litelens::micro
