#pragma once

#include <string>
#include <vector>

namespace litelens {

struct Model;

// The flags of `edit`, in the user's own words. core/edit carries them out, in this order.
struct EditRequest {
  int subgraph = 0;
  std::vector<std::string> inputs;  // Tensors by name or number.
  std::vector<std::string> outputs;
  std::vector<std::string> input_shapes;  // "[INPUT=]SHAPE"
  bool split_outputs = false;
  std::string io;  // "float", "int8" or "uint8"; empty to leave the ends alone.
  bool for_gpu = false;

  bool operator==(const EditRequest&) const = default;
  bool asks_nothing() const { return *this == EditRequest{subgraph}; }
};

// "litelens-cli edit net.tflite --for-gpu --output net_edited.tflite", printable and quoted for a
// POSIX shell.
std::string edit_command_text(const Model& model, const EditRequest& request);

inline constexpr std::string_view kEditedSuffix = "_edited.tflite";

}  // namespace litelens
