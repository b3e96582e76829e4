#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/base/csv_reader.h"

namespace litelens {

// What the top of a table of samples says about its columns.
struct TableColumns {
  std::size_t first_line = 0;  // Of the rows of samples; 0 if there are none.
  std::size_t count = 0;
  std::vector<std::string> names;  // One for each column, or none.
  std::vector<std::size_t>
      features;  // Those of numbers that are named neither as labels nor as an index.
  std::optional<std::size_t> label;

  // Such as "column 3 ('age')".
  std::string text(std::size_t column) const;
};

// Rows that are mostly text, or are pandas' 0, 1, 2..., are headings; the last may name the
// columns.
TableColumns find_table_columns(CsvReader reader);

// As CsvReader::next(), less Markdown's fences. It parts a row of one cell at its spaces, as
// numpy.savetxt() writes.
bool next_table_row(CsvReader& reader, CsvRow& row);

// A table that LiteLens wrote: a profile, statistics, tensors, a comparison or predictions.
bool is_exported_table(CsvReader reader);

}  // namespace litelens
