#pragma once

#include "core/predict/answer_reader.h"

namespace litelens {

// "cheeseburger 0.93, hotdog 0.02", "background 71%, dog 29%" or "0.12, 3.4, ... (640 values)":
// printable, with at most `most` entries.
std::string answer_text(const OutputAnswer& answer, const Labels& labels, std::size_t most);

// Not printable. "class 3" where it has no label.
std::string class_name(const Labels& labels, std::int32_t index);

// Whether two models lead with the same class. Nothing for answers that are not classes.
std::optional<bool> answers_agree(const OutputAnswer& a, const OutputAnswer& b);

}  // namespace litelens
