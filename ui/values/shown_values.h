#pragma once

#include <QString>
#include <memory>

#include "core/base/progress.h"
#include "core/model/tensor_values.h"
#include "ui/plots/plot.h"

namespace litelens::ui {

enum class Extreme : std::uint8_t { Lowest, Highest };

// A constant or a captured activation in one reading, with what keeps its bytes alive. A copy can
// be handed to a background job.
struct ShownValues {
  TensorValues values;
  Reading reading = Reading::Real;
  ModelPtr model;
  std::shared_ptr<const void> capture;
  bool lacks_scales = false;  // Quantized in a way that cannot be applied.

  double at(std::int64_t index) const { return values.at(index, reading); }

  // Whether the numbers have fractions, and are rounded for a cell.
  bool is_fractional() const;

  // A cell's text: five digits for a fraction, and at most the start of a string.
  std::string brief_text(std::int64_t index) const;

  // With every digit, and safe to paste into a spreadsheet.
  std::string copied_text(std::int64_t index) const;

  // "0.25  =  0.125 × (5 − 3)" for a quantized value, or else the value in full.
  QString explanation(std::int64_t index) const;

  // The characters that a column needs.
  int column_characters() const;

  // Drops a large constant from resident memory; it is mapped in again as it is read.
  void release_pages() const;

  // For colouring. Past two million values, of evenly spread runs of them.
  Interval finite_range(std::int64_t start, std::int64_t count, const Progress& progress) const;

  // The first of the lowest or highest finite values; 0 if there is none.
  std::int64_t index_of(Extreme extreme, const Progress& progress) const;
};

}  // namespace litelens::ui
