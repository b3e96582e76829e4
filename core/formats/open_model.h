#pragma once

#include <filesystem>

#include "core/model/model.h"

namespace litelens {

ModelPtr open_model(const std::filesystem::path& path, const std::string& entry = {});

}  // namespace litelens
