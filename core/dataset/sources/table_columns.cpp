#include "core/dataset/sources/table_columns.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/csv_numbers.h"
#include "core/base/number.h"
#include "core/base/text.h"
#include "core/dataset/file_names.h"

namespace litelens {
namespace {

constexpr std::size_t kMostHeadingRows = 100;

bool is_table_number(const std::string& cell) {
  return is_csv_number(cell) || number_from<double>(cell);
}

// pandas names unnamed columns 0, 1, 2..., perhaps after an empty cell and before a name.
bool counts_columns(const std::vector<std::string>& cells) {
  std::size_t next = 0;
  for (const std::string& cell : cells) {
    if (cell == std::to_string(next)) {
      ++next;
    } else if (is_table_number(cell)) {
      return false;
    }
  }
  return next >= 2;
}

// A spreadsheet's #N/A, #DIV/0! or #NAME? is none.
bool starts_comment(const std::string& cell) {
  const bool is_error = cell == "#N/A" || cell.ends_with('!') || cell.ends_with('?');
  return cell.starts_with('#') && !(is_error && cell.find(' ') == std::string::npos);
}

// A row of samples is at least half numbers, which a row of names is not. Below the names, one
// number is enough: a spoiled first sample must not pass for a heading.
bool is_sample_row(const std::vector<std::string>& cells, const std::vector<std::string>& above) {
  const auto numbers = std::ranges::count_if(cells, is_table_number);
  const auto texts = std::ssize(cells) - numbers - std::ranges::count(cells, "");
  return numbers > 0 && (numbers >= texts || above.size() == cells.size()) &&
         !starts_comment(cells[0]);
}

// By column: whether most of the next rows have a number there.
std::vector<bool> mostly_numbers(CsvReader reader, std::size_t columns) {
  constexpr int kRowsAsked = 20;
  std::vector<int> lead(columns);
  CsvRow row;
  for (int asked = 0; asked < kRowsAsked && next_table_row(reader, row); ++asked) {
    row.cells.resize(columns);
    for (std::size_t column = 0; column < columns; ++column) {
      lead[column] += is_table_number(row.cells[column]) ? 1 : -1;
    }
  }
  std::vector<bool> mostly(columns);
  for (std::size_t column = 0; column < columns; ++column) mostly[column] = lead[column] > 0;
  return mostly;
}

bool names_row_numbers(const std::string& name) {
  const std::string lower = ascii_lower(name);
  return lower.empty() || lower == "id" || lower == "index" || lower == "unnamed: 0";
}

}  // namespace

std::string TableColumns::text(std::size_t column) const {
  const bool named = column < names.size() && !names[column].empty();
  return fmt::format("column {}{}", column + 1,
                     named ? " ('" + printable(first_characters(names[column], 40)) + "')" : "");
}

bool next_table_row(CsvReader& reader, CsvRow& row) {
  do {
    if (!reader.next(row)) return false;
  } while (row.cells[0].starts_with("```"));
  if (row.cells.size() == 1 && row.cells[0].find(' ') != std::string::npos) {
    CsvRow parted;
    if (CsvReader(row.cells[0], ' ').next(parted)) row.cells = std::move(parted.cells);
    std::erase(row.cells, "");
  }
  return true;
}

TableColumns find_table_columns(CsvReader reader) {
  TableColumns columns;
  CsvRow row;
  for (std::size_t headings = 0;; ++headings) {
    if (headings > kMostHeadingRows || !next_table_row(reader, row)) return {};
    CsvReader rest = reader;
    CsvRow following;
    const bool more = next_table_row(rest, following);
    const bool numbers_columns =
        columns.names.size() != row.cells.size() && more && counts_columns(row.cells);
    const bool title = more && row.cells.size() < following.cells.size() &&
                       !std::ranges::all_of(row.cells, is_table_number) && !row.cells[0].empty();
    if (is_sample_row(row.cells, columns.names) && !numbers_columns && !title) break;
    columns.names = row.cells;
  }
  columns.first_line = row.line;
  columns.count = row.cells.size();
  if (columns.names.size() != columns.count) columns.names.clear();
  const std::vector<bool> numbers_below = mostly_numbers(reader, columns.count);
  std::vector<std::size_t> texts;
  for (std::size_t column = 0; column < columns.count; ++column) {
    const bool named = !columns.names.empty();
    const std::string& cell = row.cells[column];
    // An empty cell under a name is a missing number, not a column of text.
    const bool number = is_table_number(cell) || numbers_below[column] ||
                        (cell.empty() && named && !columns.names[column].empty());
    // Between x and z, y is a coordinate.
    const bool label = named && is_label_name(columns.names[column]) &&
                       !(column > 0 && column + 1 < columns.count &&
                         ascii_lower(columns.names[column - 1] + columns.names[column]) == "xy");
    if (label) columns.label = column;
    if (number && !label && !(named && names_row_numbers(columns.names[column])))
      columns.features.push_back(column);
    if (!number && !cell.empty()) texts.push_back(column);
  }
  if (!columns.label && !texts.empty() && texts.back() + 1 == columns.count)
    columns.label = texts.back();
  return columns;
}

bool is_exported_table(CsvReader reader) {
  CsvRow row;
  if (!reader.next(row)) return false;
  for (const std::string_view heading : {"index,name,type,count,", "index,name,role,type,",
                                         "kind,rank,subgraph,", "sample,output,"}) {
    if (row.text.starts_with(heading)) return true;
  }
  // A profile: index,min,max, then nothing but counts and a last comma.
  const auto is_count = [](const std::string& cell) {
    return number_from<std::uint64_t>(cell).has_value();
  };
  return row.text.ends_with(',') && row.cells.size() > 3 && is_count(row.cells[0]) &&
         std::all_of(row.cells.begin() + 3, row.cells.end(), is_count);
}

}  // namespace litelens
