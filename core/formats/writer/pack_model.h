#pragma once

#include <string>
#include <vector>

#include "core/base/progress.h"
#include "core/formats/writer/draft.h"

namespace litelens {

struct PackedModel {
  std::string bytes;
  std::vector<std::string> losses;  // A sentence for each thing that no longer holds, and is gone.
};

// A whole .tflite file, with the source's signatures, metadata and packed files. Weights that were
// stored by offset stay so, and those of external files come inside.
PackedModel pack_model(const Draft& draft, const Progress& progress = {});

}  // namespace litelens
