#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/model/tensor.h"

namespace litelens {

// Error: the model does not load, or computes nonsense. Warning: likely to cost accuracy or speed.
enum class Severity { Note, Warning, Error };

// "note", "warning", "error"
std::string_view severity_name(Severity severity);

// An operator, a tensor, both, or neither for something about a whole subgraph or model.
struct Place {
  int subgraph = 0;
  int op = kNone;
  int tensor = kNone;
};

struct Occurrence {
  Place place;
  std::string detail;  // One printable sentence with the actual values.
};

// Every repeat of one problem, grouped.
struct Finding {
  std::string id;  // Stable, such as "bias-scale".
  Severity severity = Severity::Warning;
  std::string title;
  std::string advice;
  std::vector<Occurrence> occurrences;  // At least one.
};

using Findings = std::vector<Finding>;

// Appends, then orders by severity, the worst first.
void merge_findings(Findings& into, Findings more);

}  // namespace litelens
