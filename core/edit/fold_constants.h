#pragma once

#include <functional>

#include "core/base/progress.h"
#include "core/formats/writer/draft.h"
#include "core/kernels/array.h"

namespace litelens {

// Makes a tensor a constant with the array's shape and values. False if the format has no such
// constant: it is empty, or not made of whole bytes.
bool become_constant(GraphDraft& draft, int tensor, const Array& value);

// Replaces the operators that read only constants, and that `wanted` accepts, by their results.
// Returns how many.
int fold_constants(const Model& source, GraphDraft& draft,
                   const std::function<bool(int op)>& wanted, const Progress& progress);

}  // namespace litelens
