#include "ui/document/sample.h"

#include "ui/theme/resource_folder.h"

namespace litelens::ui {
namespace {

std::filesystem::path sample_folder() { return resource_folder() / "sample"; }

std::filesystem::path& chosen_sample_pictures() {
  static std::filesystem::path path = sample_folder() / "pictures.drawn";
  return path;
}

}  // namespace

std::filesystem::path sample_model() { return sample_folder() / "shapes_f32.tflite"; }

std::filesystem::path sample_quantized_model() { return sample_folder() / "shapes_int8.tflite"; }

std::filesystem::path sample_data() { return sample_folder() / "data"; }

std::filesystem::path sample_labels() { return sample_folder() / "labels.txt"; }

std::filesystem::path sample_pictures() { return chosen_sample_pictures(); }

void use_sample_pictures(std::filesystem::path path) { chosen_sample_pictures() = std::move(path); }

bool are_sample_pictures(const Dataset& dataset) {
  const DatasetRequest& request = dataset.request();
  return !request.random && request.sources.size() == 1 &&
         request.sources[0].path == sample_pictures();
}

bool is_sample(const Model& model) {
  std::error_code ignored;
  return std::filesystem::equivalent(model.source.path, sample_model(), ignored) ||
         std::filesystem::equivalent(model.source.path, sample_quantized_model(), ignored);
}

}  // namespace litelens::ui
