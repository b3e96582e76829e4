#pragma once

#include <filesystem>

#include "core/dataset/dataset.h"
#include "core/model/model.h"

// The bundled sample, in resource_folder().
namespace litelens::ui {

std::filesystem::path sample_model();
std::filesystem::path sample_quantized_model();
std::filesystem::path sample_labels();

// Some pictures as raw files.
std::filesystem::path sample_data();

// What the window runs the sample on: enough pictures to watch, which are drawn as they are read.
std::filesystem::path sample_pictures();
bool are_sample_pictures(const Dataset& dataset);

// For tests, which cannot wait for that many.
void use_sample_pictures(std::filesystem::path path);

// Either of the two models.
bool is_sample(const Model& model);

}  // namespace litelens::ui
