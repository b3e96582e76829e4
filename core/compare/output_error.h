#pragma once

#include <string>
#include <vector>

#include "core/compare/error_sums.h"
#include "core/kernels/array.h"
#include "core/model/model.h"

// How a graph output differs between two models.
namespace litelens {

// What the reference's graph tells of an output.
struct OutputMeaning {
  bool holds_classes = false;

  // A final CONCATENATION's parts: where each ends along its axis. Empty without one.
  std::size_t axis = 0;
  std::vector<std::int64_t> part_ends;
};

// In the order of the graph's outputs.
std::vector<OutputMeaning> output_meanings(const ModelPtr& model, int subgraph);

struct OutputSums {
  // Vectors along the last axis, and those whose largest value is at the same place. An output of
  // plain integers is taken to hold such places itself.
  std::uint64_t top1_cases = 0;
  std::uint64_t top1_agreeing = 0;

  // Apart, since one of large values would hide the loss of another.
  std::vector<ErrorSums> parts;

  // `values` are the real values of `output`, and as many as the reference's.
  void measure(const OutputMeaning& meaning, std::span<const float> reference,
               std::span<const float> values, const Array& output);
  void add(const OutputSums& other);

  // The part with the lowest SQNR; nothing without parts.
  std::optional<std::size_t> worst_part() const;

  // A part's values are so much smaller than another's that the shared scale costs it dearly.
  bool calls_for_split() const;
};

// "8 to 11 along axis 2"
std::string part_place_text(const OutputMeaning& meaning, std::size_t part);

// "SQNR 31.4 dB, max error 0.02, top-1 agreement 99.0% (99 of 100).", the worst part first.
std::string output_error_text(const OutputMeaning& meaning, const ErrorSums& whole,
                              const OutputSums& sums);

// Follows the text of an output that calls for a split.
std::string split_advice(const Model& model);

// "31.4", "exact", "-inf", or "-" where nothing was measured.
std::string decibel_text(double sqnr_db);

}  // namespace litelens
