#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/base/progress.h"
#include "core/model/model.h"

// Opens a model by its bytes, whatever the file is called and whatever it is packed in.
namespace litelens {

struct ModelEntry {
  std::string name;  // "assets/hands.task/detector.tflite"; empty for a plain model.
  std::uint64_t bytes = 0;
};

// The file holds several models and no entry was named. The message lists them.
class SeveralModels : public Error {
 public:
  SeveralModels(const std::string& message, std::vector<ModelEntry> entries)
      : Error(message), entries_(std::move(entries)) {}
  const std::vector<ModelEntry>& entries() const { return entries_; }

 private:
  std::vector<ModelEntry> entries_;
};

// Never empty: a file without a model is an Error that says what the file is instead.
std::vector<ModelEntry> list_models(const std::filesystem::path& path,
                                    const Progress& progress = {});

// What to do, without an entry, about the only TensorFlow Lite model in an archive that also holds
// TensorFlow graphs, as many downloads do.
enum class BesideGraphs { TakeIt, OfferAll };

// `entry` is a name from list_models(), or the part after a slash if only one name ends so.
ModelPtr open_model(const std::filesystem::path& path, const std::string& entry = {},
                    const Progress& progress = {}, BesideGraphs beside = BesideGraphs::TakeIt);

// The same for bytes from anywhere; `path` only names them.
ModelPtr open_model_bytes(const SharedBytes& bytes, const std::filesystem::path& path,
                          const std::string& entry = {}, const Progress& progress = {},
                          BesideGraphs beside = BesideGraphs::TakeIt);

// For packed_files() of a container itself, however many models it holds. Its `container` is null
// for a plain model.
Source open_container(const std::filesystem::path& path, const Progress& progress = {});

// Fails if writing `output` would destroy the model's file or a file of its external weights.
void refuse_to_overwrite_model(const std::filesystem::path& output, const Model& model);

}  // namespace litelens
