#pragma once

#include "app/command_line.h"
#include "core/compare/measurement.h"

namespace litelens {

// `measurement` is null without a dataset.
void print_comparison_text(const Comparison& comparison, const Measurement* measurement, bool all);
void print_node_changes(const Comparison& comparison);
void print_paired_answers(const PairedAnswers& answers, const Dataset& dataset);

// With the answers to the samples of `answered`, unless that is null.
void print_comparison_json(const Comparison& comparison, const Measurement* measurement,
                           const Dataset* answered);

}  // namespace litelens
