#include "app/commands/arena/arena_json.h"

#include "app/commands/common/model_json.h"

namespace litelens {

void add_arena_fields(Json& object, const MicroVerdict& verdict) {
  const auto& arena = verdict.arena;
  Json peak;
  if (arena) {
    const Place& step = arena->steps[arena->peak_step];
    peak = json_object({{"step", arena->peak_step},
                        {"subgraph", step.subgraph},
                        {"operator", index_or_null(step.op)},
                        {"bytes", arena->peak_bytes}});
  }
  add_fields(object, {{"arena_head", arena ? Json(arena->head) : Json()},
                      {"arena_tail", arena ? Json(arena->tail) : Json()},
                      {"arena_bytes", arena ? Json(arena->bytes) : Json()},
                      {"flash_bytes", verdict.flash_bytes},
                      {"peak", std::move(peak)}});
}

}  // namespace litelens
