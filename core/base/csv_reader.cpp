#include "core/base/csv_reader.h"

#include <algorithm>
#include <array>

#include "core/base/error.h"
#include "core/base/text_file.h"

namespace litelens {
namespace {

// The comma comes last, since it may also be a decimal mark.
constexpr std::string_view kCsvSeparators = ";\t|,";
constexpr int kVotingLines = 100;

char voted_separator(std::string_view text) {
  std::array<int, kCsvSeparators.size() + 1> votes{};
  for (int line = 0; line < kVotingLines && !text.empty(); ++line) {
    std::string_view row = take_line(text);
    row = row.substr(0, row.find_last_not_of(" \t") + 1);
    bool quoted = false;
    std::size_t choice = kCsvSeparators.size();
    for (const char letter : row) {
      if (letter == '"') quoted = !quoted;
      if (!quoted) choice = std::min(choice, kCsvSeparators.find(letter));
    }
    ++votes[choice];
  }
  const auto most = std::max_element(votes.begin(), votes.end() - 1);
  return *most == 0 ? ',' : kCsvSeparators[most - votes.begin()];
}

// DOS ends a file with Ctrl-Z.
bool is_cell_padding(char letter) { return letter == ' ' || letter == '\t' || letter == '\x1a'; }

}  // namespace

CsvReader::CsvReader(std::string_view text) : rest_(text) {
  require(!text.starts_with("PK\3\4") && !text.starts_with("\xd0\xcf\x11\xe0"),
          "it is a workbook; save it as CSV");
  require(text.substr(0, 4096).find('\0') == std::string_view::npos,
          "it is binary, or UTF-16 without a byte order mark; save it as CSV in UTF-8");
  const std::string_view first = take_line(text);
  if (first.starts_with("sep=") && first.size() > 4) {
    separator_ = first[4];
    rest_ = text;
    ++line_;
  } else {
    separator_ = voted_separator(rest_);
  }
}

void CsvReader::take_quoted(std::string& cell) {
  while (rest_.starts_with('"')) {
    const std::size_t end = rest_.find('"', 1);
    require(end != std::string_view::npos,
            "a quote in line {} is never closed. The file may be cut short", line_);
    cell += rest_.substr(1, end - 1);
    rest_.remove_prefix(end + 1);
    if (rest_.starts_with('"')) cell += '"';
  }
  line_ += std::ranges::count(cell, '\n');
}

void CsvReader::take_cell(std::string& cell) {
  cell.clear();
  while (!rest_.empty() && rest_[0] != separator_ && is_cell_padding(rest_[0])) {
    rest_.remove_prefix(1);
  }
  take_quoted(cell);
  const auto end = std::ranges::find_if(
      rest_, [&](char letter) { return letter == separator_ || letter == '\r' || letter == '\n'; });
  std::string_view plain(rest_.begin(), end);
  rest_.remove_prefix(plain.size());
  while (!plain.empty() && is_cell_padding(plain.back())) plain.remove_suffix(1);
  cell += plain;
}

bool CsvReader::next(CsvRow& row) {
  while (!rest_.empty()) {
    const std::string_view start = rest_;
    row.line = line_;
    std::size_t used = 0;
    for (std::size_t at = 0;; ++at) {
      if (at == row.cells.size()) row.cells.emplace_back();
      take_cell(row.cells[at]);
      if (!row.cells[at].empty()) used = at + 1;
      if (!rest_.starts_with(separator_)) break;
      rest_.remove_prefix(1);
    }
    row.cells.resize(used);
    row.text = start.substr(0, start.size() - rest_.size());
    take_line(rest_);
    ++line_;
    if (used > 0) return true;
  }
  return false;
}

}  // namespace litelens
