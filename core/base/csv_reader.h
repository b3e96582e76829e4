#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace litelens {

struct CsvRow {
  std::size_t line = 0;            // From 1.
  std::string_view text;           // The whole row as it stands in the file.
  std::vector<std::string> cells;  // Unquoted and unpadded. The last is never empty.
};

// The rows of a table as spreadsheets save it. Errors give the cause and leave it to the caller to
// name the file.
class CsvReader {
 public:
  // `text` is a DecodedText's, and must outlive the reader. The separator is the one that a first
  // line of "sep=;" names. Otherwise each of the first 100 lines votes for the first of semicolon,
  // tab, bar and comma that it has outside quotes. Fails on a workbook or other binary file.
  explicit CsvReader(std::string_view text);

  // For a part of a table that was seen before.
  CsvReader(std::string_view text, char separator) : rest_(text), separator_(separator) {}

  char separator() const { return separator_; }

  // False at the end. Rows without content are passed over. Reuses the memory of `row`.
  bool next(CsvRow& row);

 private:
  void take_cell(std::string& cell);
  void take_quoted(std::string& cell);

  std::string_view rest_;
  char separator_ = ',';
  std::size_t line_ = 1;
};

}  // namespace litelens
