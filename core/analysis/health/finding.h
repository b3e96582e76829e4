#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/analysis/health/edit_request.h"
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

// What a finding is about. Those of one severity are listed in this order.
enum class FindingKind {
  Structure,
  Profile,
  Weights,
  Placement,  // Where a target would run the nodes.
  Target,     // What a target refuses or fails on.
};

// Every repeat of one problem, grouped.
struct Finding {
  FindingKind kind = FindingKind::Structure;
  std::string id;  // Stable, such as "bias-scale".
  Severity severity = Severity::Warning;
  std::string title;
  std::string advice;
  std::vector<Occurrence> occurrences;  // At least one.
  std::optional<EditRequest> fix;       // See core/edit/fixes.h.

  // It says nothing against the model on other hardware.
  bool is_about_target() const {
    return kind == FindingKind::Placement || kind == FindingKind::Target;
  }
};

using Findings = std::vector<Finding>;

// Appends, then orders by severity, the worst first, and by kind. So it does not matter which check
// finishes first.
void merge_findings(Findings& into, Findings more);

}  // namespace litelens
