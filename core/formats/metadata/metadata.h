#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "core/model/model.h"

// Nothing here fails on damaged metadata: the model is still worth opening.
namespace litelens {

// input = (value − mean) / deviation. Each has one value, or one per channel.
struct Normalization {
  std::vector<float> mean;
  std::vector<float> deviation;
};

// What TFLite Metadata says about one input or output.
struct PortMetadata {
  struct Image {
    std::string color_space;  // "RGB", "GRAYSCALE" or "UNKNOWN"
    int width = 0;            // The default size; 0 if not given.
    int height = 0;
  };
  struct Audio {
    int sample_rate = 0;
    int channels = 0;
  };
  struct Box {
    enum class Form { Edges, CornerAndSize, CentreAndSize };

    std::array<int, 4> order{0, 1, 2, 3};  // Where the form's x, y, x and y are among its numbers.
    Form form = Form::Edges;
    bool in_pixels = false;  // Otherwise in shares of the image.
  };
  struct File {
    std::string name;  // One of packed_files().
    std::string type;  // "TENSOR_AXIS_LABELS", "VOCABULARY"...
    std::string locale;
  };

  std::string name;
  std::string description;
  std::optional<Normalization> normalization;
  std::optional<Image> image;
  std::optional<Audio> audio;
  std::vector<File> files;
  std::optional<Box> box;
};

// As long as the subgraph's inputs and outputs, and blank where the model says nothing.
struct SubgraphMetadata {
  std::vector<PortMetadata> inputs;
  std::vector<PortMetadata> outputs;
};

SubgraphMetadata read_port_metadata(const Model& model, int subgraph);

// The same from an item of `subgraph_metadata` in what decode_model_metadata() gives.
SubgraphMetadata port_metadata_from(const Value& tree, const Subgraph& graph);

// The lines of the port's first label file; empty if it has none.
std::vector<std::string> read_labels(const Model& model, const PortMetadata& port);

// A label file's lines. Blank ones count, since a label's place is its class, except at the end.
std::vector<std::string> parse_labels(Bytes file);

// "1.14.0"; empty if the model does not say.
std::string min_runtime_version(const Model& model);

struct DecodedMetadata {
  std::string name;
  std::uint64_t bytes = 0;
  Value value;          // A tree or a string; a blob where the format is unknown or damaged.
  std::string problem;  // Why a known format could not be decoded.
};

// The entry TFLITE_METADATA. Its value is null if there is none, or it is damaged.
DecodedMetadata decode_model_metadata(const Model& model);

// Every entry of Model::metadata, in file order.
std::vector<DecodedMetadata> decode_metadata(const Model& model);

}  // namespace litelens
