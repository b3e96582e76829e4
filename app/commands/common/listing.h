#pragma once

#include <string>
#include <vector>
#include "core/formats/open_model.h"

namespace litelens {

// Columns padded to their widest cell, and the last left as it is. The first row is the heading.
void print_columns(const std::vector<std::vector<std::string>>& rows);

// As columns, or as a JSON array under `key`.
void print_named_sizes(const char* key, const std::vector<ModelEntry>& entries, bool as_json);

}  // namespace litelens
