#pragma once

#include <functional>
#include <optional>

#include "core/model/model.h"

namespace litelens {

bool has_tflite_identifier(Bytes bytes);

// Finds the file that an external buffer names.
using ExternalFileFinder = std::function<std::optional<SharedBytes>(const std::string& name)>;

// Verifies and validates one model without touching its weights, except to unpack compressed ones.
// Damage to a single tensor or operator becomes a Fault on it; anything worse is an Error. Without
// a finder, external files are looked for in the model's own folder.
ModelPtr read_tflite(Source source, const ExternalFileFinder& find_external = {});

}  // namespace litelens
