#include <algorithm>
#include <cmath>

#include "core/base/csv_numbers.h"
#include "core/base/mapped_file.h"
#include "core/base/text.h"
#include "core/base/text_file.h"
#include "core/dataset/file_names.h"
#include "core/dataset/sources/array_values.h"
#include "core/dataset/sources/table_columns.h"

// A CSV file is an array of its rows and its columns of numbers. Only where each row starts is
// kept.
namespace litelens {
namespace {

constexpr std::size_t kTableBytesBetweenSteps = 1 << 22;

struct SampleTable {
  char separator = ',';
  CsvNumbers numbers{','};
  TableColumns columns;
  std::vector<std::uint64_t> starts;  // Of each row, and the end of the last.
  std::optional<DecodedText> held;    // For a file that is not UTF-8; `starts` then count in this.

  std::size_t rows() const { return starts.size() - 1; }

  template <typename Visit>
  void visit_rows(const std::filesystem::path& path, std::size_t first, std::size_t count,
                  const Visit& visit) const {
    const std::uint64_t bytes = starts[first + count] - starts[first];
    std::vector<std::byte> stored(held ? 0 : bytes);
    if (!held) read_file_part(path, starts[first], stored);
    CsvReader reader(held ? held->view().substr(starts[first], bytes) : as_text(stored), separator);
    CsvRow row;
    for (std::size_t index = first; index < first + count; ++index) {
      require(next_table_row(reader, row), "the file has changed");
      row.cells.resize(columns.count);
      visit(row.cells);
    }
  }

  std::vector<double> values(const std::filesystem::path& path, std::size_t first,
                             std::size_t count) const {
    std::vector<double> all;
    visit_rows(path, first, count, [&](const std::vector<std::string>& cells) {
      for (const std::size_t column : columns.features)
        all.push_back(numbers.real(cells[column]).value_or(NAN));
    });
    return all;
  }

  LabelValues labels(const std::filesystem::path& path) const {
    constexpr std::size_t kRowsAtOnce = 1024;
    LabelValues all;
    for (std::size_t first = 0; first < rows(); first += kRowsAtOnce) {
      visit_rows(path, first, std::min(kRowsAtOnce, rows() - first),
                 [&](const std::vector<std::string>& cells) {
                   all.texts.push_back(cells[*columns.label]);
                 });
    }
    if (!std::ranges::all_of(all.texts, is_csv_number)) return all;
    for (const std::string& text : std::exchange(all.texts, {}))
      all.numbers.push_back(*numbers.real(text));
    return all;
  }

  // Empty for a good row.
  std::string see_row(const CsvRow& row) {
    const std::size_t cells = row.cells.size();
    if (cells > columns.count || cells <= columns.features.back()) {
      return fmt::format("line {} has {}, and the first row has {}", row.line,
                         counted(cells, "cell"), columns.count);
    }
    for (const std::size_t column : columns.features) {
      if (numbers.see_real(row.cells[column])) continue;
      return fmt::format("line {}, {}: '{}' is not a number", row.line, columns.text(column),
                         printable(first_characters(row.cells[column], 40)));
    }
    return {};
  }
};

// Returns the errors by row.
std::map<std::size_t, std::string> find_table_rows(const MappedFile& file, std::string_view text,
                                                   CsvReader reader, SampleTable& table,
                                                   const Progress& progress) {
  const char* const origin = table.held ? text.data() : as_text(file.bytes()).data();
  std::map<std::size_t, std::string> bad;
  std::uint64_t released = 0;
  std::uint64_t end = 0;
  for (CsvRow row; next_table_row(reader, row);) {
    if (row.line < table.columns.first_line) continue;
    if (std::string error = table.see_row(row); !error.empty())
      bad[table.starts.size()] = std::move(error);
    table.starts.push_back(row.text.data() - origin);
    end = table.starts.back() + row.text.size();
    if (end - released < kTableBytesBetweenSteps) continue;
    progress.step(end, text.size());
    if (!table.held) file.release(file.bytes().subspan(released, end - released));
    released = end;
  }
  table.starts.push_back(end);
  return bad;
}

// Cheap, so that a table of labels beside the samples is not read to its end.
bool could_fit(std::size_t columns, const SourceContext& context) {
  const Shape& shape = context.input.shape;
  return columns > 0 &&
         (columns == 1 || std::ranges::count(shape, -1) > 0 ||
          element_count(shape).value_or(0) % static_cast<std::int64_t>(columns) == 0);
}

std::optional<ArrayFit> fit_table(std::size_t rows, std::size_t columns,
                                  const SourceContext& context) {
  if (columns == 0) return std::nullopt;
  return fit_array({static_cast<std::int64_t>(rows), static_cast<std::int64_t>(columns)},
                   context.input, context.source);
}

std::string table_misfit(const TableColumns& columns, const InputSpec& input) {
  return fmt::format(
      "{} expects {} {}, and each row of this CSV file has {}. Give it a sample on each row. A "
      "column is left out if it holds text, or if a heading names it label, class, target, y, id "
      "or index",
      input_label(input), shape_text(input.shape), type_name(input.type),
      counted(columns.features.size(), "number"));
}

std::string first_names(std::span<const std::string> names) {
  constexpr std::size_t kShown = 6;
  std::vector<std::string> shown;
  for (const std::string& name : names.first(std::min(names.size(), kShown))) {
    shown.push_back("'" + printable(first_characters(name, 40)) + "'");
  }
  return fmt::format("{}{}", fmt::join(shown, " "), names.size() > kShown ? " ..." : "");
}

// A model has no names for its values, so only the user can tell whether the order is right.
void report_column_order(const std::filesystem::path& path, const TableColumns& columns,
                         SourceContext& context) {
  std::vector<std::string> names;
  names.reserve(columns.features.size());
  for (const std::size_t column : columns.features) names.push_back(columns.names[column]);
  std::vector<std::string>& first = context.first_column_names;
  if (first.empty()) {
    context.notes.insert("columns in the order " + first_names(names));
    first = std::move(names);
    return;
  }
  if (names == first || context.columns_were_reordered) return;
  const auto [here, there] = std::ranges::mismatch(names, first);
  context.columns_were_reordered =
      std::multiset(names.begin(), names.end()) == std::multiset(first.begin(), first.end());
  if (!context.columns_were_reordered) return;
  context.warnings.insert(naming_the_file(
      path, fmt::format("it has {} where the first CSV file has {}, and is fed as it stands. Put "
                        "the columns of all files in the order that the model takes",
                        first_names({here, 1}), first_names({there, 1}))));
}

}  // namespace

OpenedFile open_table(const std::filesystem::path& path, SourceContext& context,
                      const Progress& progress) {
  const MappedFile file(path);
  const auto table = std::make_shared<SampleTable>();
  const std::string_view text = table->held.emplace(file.bytes()).view();
  if (table->held->is_in_place()) table->held.reset();
  const CsvReader reader(text);
  if (!context.single_file && is_exported_table(reader)) return {.is_aside = true};
  table->separator = reader.separator();
  table->numbers = CsvNumbers(reader.separator());
  TableColumns& columns = table->columns = find_table_columns(reader);
  const auto misfit = [&] {
    const bool labels = !context.single_file && mentions_labels(path.stem().string());
    return labels ? OpenedFile{.is_aside = true}
                  : OpenedFile{.misfit = table_misfit(columns, context.input)};
  };
  if (!could_fit(columns.features.size(), context)) return misfit();
  const auto bad_rows = find_table_rows(file, text, reader, *table, progress);
  const auto fit = fit_table(table->rows(), columns.features.size(), context);
  if (!fit) return misfit();

  const ArrayConversion conversion(Type::Float64, *fit, context, [&] {
    std::vector<double> first = table->values(
        path, 0, std::min(table->rows(), kValuesThatShowPixels / columns.features.size() + 1));
    std::erase_if(first, [](double value) { return std::isnan(value); });
    return first;
  });
  const std::size_t rows_each = table->rows() / fit->count;
  OpenedFile opened{{conversion.empty_run()}};
  opened.runs[0].read = [table, conversion, rows_each](const std::filesystem::path& from,
                                                       std::size_t index, Sample& out) {
    const std::vector<double> values = table->values(from, index * rows_each, rows_each);
    const Bytes bytes = std::as_bytes(std::span(values));
    out.bytes.assign(bytes.begin(), bytes.end());
    conversion.apply(out);
  };
  for (const auto& [row, error] : bad_rows) opened.bad.emplace(row / rows_each, error);
  if (!columns.names.empty()) report_column_order(path, columns, context);
  if (columns.count < 4 && !columns.names.empty() && columns.names[0] == "0") {
    context.warnings.insert(naming_the_file(path,
                                            "the first row counts 0, 1... and is taken for pandas' "
                                            "column names. If it is a sample, put names above it"));
  }
  for (std::size_t column = 0; column < columns.count && context.notes.size() < 12; ++column) {
    if (!std::ranges::binary_search(columns.features, column) && column != columns.label) {
      context.notes.insert("without " + columns.text(column));
    }
  }
  if (columns.label) {
    opened.spare.push_back(
        {.array =
             columns.names.empty() ? columns.text(*columns.label) : columns.names[*columns.label],
         .shape = {static_cast<std::int64_t>(table->rows())},
         .named_as_labels = true,
         .read = [table](const std::filesystem::path& from) { return table->labels(from); }});
  }
  return opened;
}

}  // namespace litelens
