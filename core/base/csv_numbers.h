#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace litelens {

// Whether a cell is a finite number with either decimal mark.
bool is_csv_number(std::string_view cell);

// The numbers of one table, whose decimal mark may be a point or a comma. Show it every cell, then
// read them. The rules:
//  1. Thousands may be set apart, in threes, by the other mark, a space or an apostrophe.
//  2. A cell that can be read in only one way, such as 0,5 or a count of 219.184, shows the
//     table's decimal mark. If none does, it is the point where commas separate the cells.
//  3. A cell that can be read in two ways, such as 2.000, follows that mark; a count follows
//     the other counts first. If there is no mark, or the cells disagree, it is an error.
//  4. A spreadsheet that expects the other mark turns 7.73042107 into 773.042.107. So points and
//     commas stand for thousands in a real number only if other real numbers show the decimal mark.
class CsvNumbers {
 public:
  explicit CsvNumbers(char separator) : point_by_default_(separator == ',') {}

  // False if the cell is no number with either mark.
  bool see_real(std::string_view cell);
  void see_count(std::string_view cell);

  // Nothing if the cell is no such number; a real one may be NaN or infinite. An ambiguous cell is
  // an Error that gives the cause and leaves it to the caller to name the file and the line.
  std::optional<double> real(std::string_view cell) const;
  std::optional<std::uint64_t> count(std::string_view cell) const;

 private:
  // The one mark among these, or 0.
  char mark_among(unsigned shown) const;

  bool point_by_default_;
  unsigned shown_by_reals_ = 0;  // A bit for the point and one for the comma.
  unsigned shown_by_counts_ = 0;
};

}  // namespace litelens
