#pragma once

#include <filesystem>

#include "core/model/model.h"

// The bundled sample, in resource_folder().
namespace litelens::ui {

std::filesystem::path sample_model();
std::filesystem::path sample_quantized_model();
std::filesystem::path sample_data();

// Either of the two models.
bool is_sample(const Model& model);

}  // namespace litelens::ui
