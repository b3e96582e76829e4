#include "ui/document/sample.h"

#include "ui/theme/resource_folder.h"

namespace litelens::ui {
namespace {

std::filesystem::path sample_folder() { return resource_folder() / "sample"; }

}  // namespace

std::filesystem::path sample_model() { return sample_folder() / "shapes_f32.tflite"; }

std::filesystem::path sample_quantized_model() { return sample_folder() / "shapes_int8.tflite"; }

std::filesystem::path sample_data() { return sample_folder() / "data"; }

bool is_sample(const Model& model) {
  std::error_code ignored;
  return std::filesystem::equivalent(model.source.path, sample_model(), ignored) ||
         std::filesystem::equivalent(model.source.path, sample_quantized_model(), ignored);
}

}  // namespace litelens::ui
