#pragma once

#include "app/commands/common/json.h"
#include "core/analysis/targets/micro/micro.h"

namespace litelens {

// The sizes and the peak, alike in `check` and `arena`.
void add_arena_fields(Json& object, const MicroVerdict& verdict);

}  // namespace litelens
