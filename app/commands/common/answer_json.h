#pragma once

#include "app/commands/common/json.h"
#include "core/predict/answer.h"
#include "core/predict/labels.h"

namespace litelens {

// {"index", "label"}, with a null label where there is none.
Json class_json(const Labels& labels, std::int32_t index);

// "kind", "top" with at most `top` entries, and what else that kind has.
void add_answer_fields(Json& object, const OutputAnswer& answer, const Labels& labels,
                       std::size_t top);

}  // namespace litelens
