#pragma once

#include <string>
#include <string_view>

#include "core/model/model.h"

// What can be done with a model. Every model can be drawn and searched, and have its values shown
// and exported. The window and the commands ask here for the rest, and never for the format.
namespace litelens {

enum class Capability {
  Run,      // Profiles, predictions and the values of activations.
  Check,    // Health checks, targets and the arena.
  Compare,  // With another model.
  Rewrite,  // Editing, quantizing and instrumenting.
  Code,     // Source files that run it.
  Report,   // The Analyzer's.
  Costs,    // MACs and peak memory.
};

bool can(const Model& model, Capability capability);

// Both are empty if it can.
struct Unavailable {
  std::string reason;  // "Profiling and predicting need a TensorFlow Lite model, and this is…"
  std::string call;    // Python that converts the model. Any text from the model in it is harmless.

  std::string text() const;
};
Unavailable why_unavailable(const Model& model, Capability capability);

// Fails, naming the file, with the reason and the call.
void require_capability(const Model& model, Capability capability);

struct FormatFacts {
  std::string_view id;          // "tflite", "graphdef" or "memmapped"
  std::string_view name;        // "frozen TensorFlow graph"
  bool records_outputs = true;  // Otherwise those of the main graph are a guess.
};
const FormatFacts& format_facts(const Model& model);

}  // namespace litelens
