#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace litelens {

// A table of numbers as spreadsheets save it: UTF-8 or UTF-16, any line ends, cells parted by
// commas, semicolons, tabs or bars, and perhaps quoted or padded.
class SpreadsheetText {
 public:
  explicit SpreadsheetText(std::string_view file);

  // Lines count from 1. Empty rows, empty cells at the end of a row and empty columns in front are
  // left out.
  using RowVisitor = std::function<void(std::size_t line, const std::vector<std::string>& cells)>;
  void for_each_row(const RowVisitor& visit) const;

 private:
  std::string text_;
  char separator_ = ',';
};

// A finite number with this decimal mark, and perhaps with its thousands set apart. In a `whole`
// number, three digits after either mark are thousands, unless they are all zero.
std::optional<double> number_in_cell(std::string_view cell, char decimal, bool whole = false);

}  // namespace litelens
