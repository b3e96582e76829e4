#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/compare/measurement.h"

// A comparison as tables of printable text, for the terminal and the window alike.
namespace litelens {

struct ComparisonCell {
  std::string text;
  double order = 0;  // What a column of numbers is sorted by; NaN where there is none.
};

struct ComparisonColumn {
  std::string_view title;
  std::string_view help;
  bool is_number = false;
};

// Cells are made on demand. The comparison and the measurement must outlive the table.
struct ComparisonTable {
  struct Places {
    std::optional<Place> reference;
    std::optional<Place> candidate;
  };
  std::vector<ComparisonColumn> columns;
  std::size_t rows = 0;
  std::function<std::vector<ComparisonCell>(std::size_t row)> cells;
  std::function<Places(std::size_t row)> places;
};

// In the order of the ranking.
ComparisonTable activation_table(const Comparison& comparison, const Measurement& measurement);
ComparisonTable weight_table(const Comparison& comparison);
ComparisonTable change_table(const Comparison& comparison);
ComparisonTable unpaired_table(const Comparison& comparison);

// "node 3 (CONV_2D)" or "input 0": what gives a row's tensor in the candidate.
std::string row_source_text(const Comparison& comparison, const ActivationError& row);

// A sentence on the first of the ranking.
std::string culprit_text(const Comparison& comparison, const Measurement& measurement);

// A sentence for each output, and the advice to split one if that would help.
std::vector<std::string> output_texts(const Comparison& comparison, const Measurement& measurement);

}  // namespace litelens
