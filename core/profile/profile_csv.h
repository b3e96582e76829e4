#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "core/base/atomic_file.h"
#include "core/model/model.h"
#include "core/profile/profile.h"

namespace litelens {

// NXP's format: `index,min,max,count_1,...,count_n,` a line.
std::string profile_csv(std::span<const TensorProfile> rows);
inline std::string profile_csv(const Profile& profile) { return profile_csv(profile.tensors); }

// A row at a time, so that the text is never held whole.
void write_profile_csv(const Profile& profile, AtomicFile& file);

// "<model stem><suffix>" beside the model, such as "net_profile.csv".
std::filesystem::path path_beside_model(const Model& model, std::string_view suffix);
inline constexpr std::string_view kProfileSuffix = "_profile.csv";

// Also reads what a spreadsheet made of it. `label` names the file in errors.
Profile parse_profile_csv(std::string_view text, const std::string& label);

// Reads a file for a subgraph. Profile::misfits says where it does not fit the model; rows for
// tensors that the subgraph does not have are dropped.
Profile import_profile(const std::filesystem::path& path, const Model& model, int subgraph = 0);

}  // namespace litelens
