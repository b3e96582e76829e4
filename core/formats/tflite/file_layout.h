#pragma once

#include <vector>

#include "core/model/model.h"

namespace litelens {

// What the reader smooths over and TFLite Micro does not.
struct FileLayout {
  std::vector<bool> stored_by_offset;  // By buffer: it lies after the FlatBuffer.
  bool lists_main_ports = true;        // The lists can be empty, but not absent.

  // The tensor's values are in neither the FlatBuffer nor the arena.
  bool is_outside(const Tensor& tensor) const {
    return tensor.external_file.has_value() ||
           (tensor.buffer < stored_by_offset.size() && stored_by_offset[tensor.buffer]);
  }
};

FileLayout read_file_layout(const Model& model);

}  // namespace litelens
