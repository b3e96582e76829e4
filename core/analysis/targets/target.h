#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "core/analysis/targets/verdict.h"
#include "core/base/progress.h"
#include "core/model/model.h"

namespace litelens {

class RuleTable;

// What the user says of the device. A target ignores what does not apply to it.
struct TargetOptions {
  std::optional<std::uint64_t> ram_bytes;
  std::optional<std::uint64_t> flash_bytes;
};

// A place where a model can run: its words, and the call that judges a model for it.
struct Target {
  std::string_view id;          // "gpu": for --target, the JSON and the start of its rules' ids.
  std::string_view name;        // "GPU delegate 2.19", for menus and headings.
  std::string_view short_name;  // "GPU", before a badge's reason.
  std::string_view subject;     // "The GPU delegate", which begins the titles of its findings.

  // Each is followed by operators' names. `stops` follows the subject, and `note` stands alone.
  std::string_view stops;  // "fails to start on"
  std::string_view note;   // "A GPU without OpenCL fails on"

  std::string_view consequence;  // Follows a reason with Effect::Whole.
  std::string_view caveat;       // Show it wherever a verdict is shown.
  std::string_view basis;        // The caveat in two short lines, for a legend.

  // In the order of Placement; empty for one that this target never gives.
  std::array<std::string_view, 4> placements;

  // For the operator help, which tries only those about kernels and versions.
  const RuleTable& (*rules)() = nullptr;

  // Reads no weights; takes time linear in the graph.
  VerdictPtr (*judge)(const Model&, const TargetOptions&, const Progress&) = nullptr;

  std::string_view placement_text(Placement placement) const {
    return placements.at(static_cast<std::size_t>(placement));
  }
};

// The command line, the JSON and the window all offer these. The first is the window's default.
std::span<const Target* const> all_targets();

// Null if there is none.
const Target* find_target(std::string_view id);

}  // namespace litelens
