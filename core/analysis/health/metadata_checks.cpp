#include <algorithm>
#include <set>

#include "core/analysis/health/health_check.h"
#include "core/analysis/inspect/port_shapes.h"
#include "core/base/text.h"
#include "core/formats/metadata/metadata.h"
#include "core/formats/packed_files.h"

namespace litelens {
namespace {

// Real models have a few label files; a hostile one could name a large file for every port.
constexpr int kMostLabelled = 32;

constexpr HealthCheck kUnreadableMetadata{
    "metadata-damaged", Severity::Warning, "The metadata cannot be decoded",
    "The interpreter runs the model, but MediaPipe and the Task Library refuse it. Write the "
    "metadata again."};

constexpr HealthCheck kPortCount{
    "metadata-ports", Severity::Warning, "The metadata describes other inputs or outputs",
    "Its entries are matched by position, and MediaPipe and the Task Library refuse another count. "
    "Write the metadata again for this graph."};

constexpr HealthCheck kLabelCount{
    "label-count", Severity::Warning, "Labels do not match the classes",
    "MediaPipe and the Task Library refuse the model, and other code names the wrong class. Pack "
    "one line for each class; a missing or extra background class is the usual cause."};

constexpr HealthCheck kFileNotPacked{
    "file-not-packed", Severity::Warning, "The metadata names files that are not packed",
    "Whatever loads labels or a vocabulary from the model fails. Rewriting a model drops the zip "
    "after it: pack the files again."};

constexpr HealthCheck kUnusableNormalization{
    "normalization-invalid", Severity::Warning, "Normalization that cannot be applied",
    "Give one mean and deviation, or one for each channel, and no deviation of 0."};

constexpr HealthCheck kMissingNormalization{
    "normalization-missing", Severity::Note, "A float image input has no normalization",
    "MediaPipe and the Task Library need one, and other apps must guess the range of the pixels. "
    "Add NormalizationOptions to the metadata."};

// Every file that the tree names: of the model, of a port, or as a tokenizer's vocabulary.
void collect_named_files(const Value& tree, std::set<std::string_view>& names) {
  for (const Value& item : tree.items()) collect_named_files(item, names);
  for (const auto& [name, value] : tree.fields()) {
    if (name == "associated_files" || name == "vocab_file" || name == "sentencePiece_model") {
      for (const Value& file : value.items()) names.insert(file["name"].text());
    } else {
      collect_named_files(value, names);
    }
  }
}

bool looks_like_image(const Tensor& tensor, const PortMetadata& port) {
  if (port.image) return true;
  return !port.audio && tensor.shape.size() == 4 && tensor.shape[3] == 3;
}

class MetadataChecker {
 public:
  MetadataChecker(const Model& model, FindingCollector& findings)
      : model_(model), findings_(findings) {}

  void check_files(const Value& tree) {
    std::set<std::string_view> missing;
    collect_named_files(tree, missing);
    if (missing.empty()) return;
    for (const PackedFile& file : packed_files(model_)) missing.erase(file.name);
    for (const std::string_view name : missing) {
      findings_.add(kFileNotPacked, {}, fmt::format("\"{:.200}\" is missing.", printable(name)));
    }
  }

  void check_subgraph(int subgraph, const Value& tree) {
    const Subgraph& graph = model_.subgraphs[subgraph];
    const SubgraphMetadata ports = port_metadata_from(tree, graph);
    if (fits_count(subgraph, tree["input_tensor_metadata"], graph.inputs.size(), "input")) {
      for (std::size_t i = 0; i < graph.inputs.size(); ++i) {
        check_normalization({subgraph, kNone, graph.inputs[i]}, ports.inputs[i]);
      }
    }
    if (fits_count(subgraph, tree["output_tensor_metadata"], graph.outputs.size(), "output")) {
      std::optional<WorkedOutOutputs> worked_out;
      for (std::size_t i = 0; i < graph.outputs.size(); ++i) {
        if (ports.outputs[i].files.empty() || labelled_outputs_++ >= kMostLabelled) continue;
        if (!worked_out) worked_out.emplace(model_, subgraph);
        const Tensor& output = worked_out->tensor(graph, graph.outputs[i]);
        check_labels({subgraph, output.producer, graph.outputs[i]}, output, ports.outputs[i]);
      }
    }
  }

 private:
  // Metadata that describes none of them is merely silent.
  bool fits_count(int subgraph, const Value& described, std::size_t count, std::string_view noun) {
    const std::size_t listed = described.items().size();
    if (listed != 0 && listed != count) {
      findings_.add(
          kPortCount, {subgraph},
          fmt::format("It lists {}, but the graph has {}.", counted(listed, noun), count));
    }
    return listed == count;
  }

  void check_normalization(Place place, const PortMetadata& port) {
    const Tensor& tensor = model_.subgraphs[place.subgraph].tensors[place.tensor];
    if (!port.normalization) {
      if (!is_float(tensor.type) || !looks_like_image(tensor, port)) return;
      return findings_.add(kMissingNormalization, place,
                           "The metadata describes it, but gives no mean and deviation.");
    }
    const auto& [mean, deviation] = *port.normalization;
    const auto is_channels = [&](std::int64_t size) { return size == std::ssize(mean); };
    if (mean.size() != deviation.size() ||
        (mean.size() != 1 && std::ranges::none_of(tensor.shape, is_channels))) {
      findings_.add(kUnusableNormalization, place,
                    fmt::format("It has {} and {} for the shape {}.", counted(mean.size(), "mean"),
                                counted(deviation.size(), "deviation"), shape_text(tensor.shape)));
    } else if (std::ranges::count(deviation, 0.0F) != 0) {
      findings_.add(kUnusableNormalization, place, "A deviation is 0.");
    }
  }

  void check_labels(Place place, const Tensor& tensor, const PortMetadata& port) {
    if (tensor.shape.empty()) return;
    for (const PortMetadata::File& file : port.files) {
      // Labels of values name the numbers that the tensor holds, of which it need not use all.
      if (file.type != "TENSOR_AXIS_LABELS" || files_read_++ >= kMostLabelled) continue;
      const std::int64_t count = std::ssize(read_labels(model_, {.files = {file}}));
      const Shape& shape = tensor.display_shape();
      const bool fits = std::ranges::count(shape, count) != 0 || shape.empty() ||
                        shape.back() < 0 || (count == 2 && shape.back() == 1);
      if (count == 0 || fits) continue;
      findings_.add(kLabelCount, place,
                    fmt::format("\"{:.200}\" has {}, but the output is {}.", printable(file.name),
                                counted(count, "label"), shape_text(shape)));
    }
  }

  const Model& model_;
  FindingCollector& findings_;
  int labelled_outputs_ = 0;
  int files_read_ = 0;
};

}  // namespace

void check_metadata(const Model& model, FindingCollector& findings) {
  const DecodedMetadata metadata = decode_model_metadata(model);
  if (!metadata.problem.empty()) {
    return findings.add(kUnreadableMetadata, {}, fault_sentence(metadata.problem));
  }
  MetadataChecker checker(model, findings);
  checker.check_files(metadata.value);
  const Value::List& graphs = metadata.value["subgraph_metadata"].items();
  if (graphs.size() > model.subgraphs.size()) {
    findings.add(kPortCount, {},
                 fmt::format("It lists {}, but the model has {}.",
                             counted(graphs.size(), "subgraph"), model.subgraphs.size()));
  }
  for (int subgraph = 0; subgraph < std::min(std::ssize(graphs), std::ssize(model.subgraphs));
       ++subgraph) {
    checker.check_subgraph(subgraph, graphs[subgraph]);
  }
}

}  // namespace litelens
