#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/base/csv_reader.h"

namespace litelens {

// By class. A class without a name has an empty one.
using Labels = std::vector<std::string>;

// A label on each line. If every line starts with its class's number, that number counts, and is
// not part of the label. A .csv or .tsv file is a table: its labels are in the column that a header
// calls name or label, or else in the last.
Labels read_label_file(const std::filesystem::path& path);

// Nothing unless the text is a whole number without a sign.
std::optional<std::size_t> class_number(std::string_view text);

// The column of the first of these lower-case names that the header has.
std::optional<std::size_t> find_column(const CsvRow& header,
                                       std::initializer_list<std::string_view> names);

}  // namespace litelens
