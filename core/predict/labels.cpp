#include "core/predict/labels.h"

#include <algorithm>
#include <charconv>
#include <optional>

#include "core/base/csv_reader.h"
#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/base/mapped_file.h"
#include "core/base/text.h"
#include "core/base/text_file.h"

namespace litelens {
namespace {

struct LabelLine {
  std::optional<std::size_t> number;
  std::string label;     // After the number.
  std::string if_plain;  // The label if the file turns out not to be numbered.
};

std::string_view without_spaces(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

void require_few_labels(std::size_t count) {
  require(count <= limits::kLabels, "it passes the limit of {} labels",
          with_commas(limits::kLabels));
}

std::vector<LabelLine> lines_of_list(std::string_view text) {
  std::vector<LabelLine> lines;
  while (!text.empty()) {
    const std::string_view line = without_spaces(take_line(text));
    LabelLine& next = lines.emplace_back(LabelLine{.if_plain = std::string(line)});
    require_few_labels(lines.size());
    const std::size_t end = line.find_first_of(" \t:,");
    if (end == std::string_view::npos) continue;
    next.number = class_number(line.substr(0, end));
    next.label = without_spaces(line.substr(end + 1));
  }
  while (!lines.empty() && lines.back().if_plain.empty()) lines.pop_back();
  return lines;
}

std::vector<LabelLine> lines_of_table(std::string_view text) {
  CsvReader reader(text);
  std::optional<std::size_t> column;
  std::vector<LabelLine> lines;
  for (CsvRow row; reader.next(row);) {
    // A title may stand above the header.
    const bool may_be_header =
        !column && (lines.empty() || (row.cells.size() > 1 && !lines.back().number));
    if (may_be_header) {
      column = find_column(row, {"display_name", "label", "name", "class_name", "class"});
    }
    if (may_be_header && column) {
      lines.clear();
      continue;
    }
    if (row.text.starts_with("```")) continue;
    row.cells.resize(std::max(row.cells.size(), column.value_or(0) + 1));
    const std::string& label = row.cells[column.value_or(row.cells.size() - 1)];
    lines.push_back(
        {&label == row.cells.data() ? std::nullopt : class_number(row.cells[0]), label, label});
    require_few_labels(lines.size());
  }
  return lines;
}

Labels labels_of(std::vector<LabelLine> lines) {
  const auto is_blank = [](const LabelLine& line) { return !line.number && line.if_plain.empty(); };
  const bool numbered = std::ranges::all_of(
      lines, [&](const LabelLine& line) { return line.number || is_blank(line); });
  Labels labels;
  for (LabelLine& line : lines) {
    if (!numbered) {
      labels.push_back(std::move(line.if_plain));
    } else if (line.number) {
      require_few_labels(*line.number);
      labels.resize(std::max(labels.size(), *line.number + 1));
      require(labels[*line.number].empty(), "it names class {} twice", *line.number);
      labels[*line.number] = std::move(line.label);
    }
  }
  require(!std::ranges::all_of(labels, &std::string::empty), "it holds no labels");
  return labels;
}

}  // namespace

std::optional<std::size_t> class_number(std::string_view text) {
  if (text.ends_with(".0")) text.remove_suffix(2);  // As pandas writes a column with gaps.
  std::size_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

std::optional<std::size_t> find_column(const CsvRow& header,
                                       std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names) {
    const auto cell = std::ranges::find(header.cells, name, ascii_lower);
    if (cell != header.cells.end()) return cell - header.cells.begin();
  }
  return std::nullopt;
}

Labels read_label_file(const std::filesystem::path& path) {
  const SharedBytes file = SharedBytes::map(path);
  try {
    require(file.view.size() <= limits::kLabelFileBytes, "it is larger than the limit of {}",
            human_bytes(limits::kLabelFileBytes));
    const DecodedText text(file.view);
    const std::string extension = ascii_lower(path.extension().string());
    require(text.view().empty() || starts_as_text(bytes_of(text.view())), "it is not text");
    require(extension != ".json" && extension != ".pbtxt" && extension != ".yaml",
            "{} files are not read", extension);
    const bool is_table = extension == ".csv" || extension == ".tsv";
    return labels_of(is_table ? lines_of_table(text.view()) : lines_of_list(text.view()));
  } catch (const Error& error) {
    fail("{}: {}. Give a text file with one label on each line.", printable(path.string()),
         error.what());
  }
}

}  // namespace litelens
