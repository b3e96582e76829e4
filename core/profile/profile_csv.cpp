#include "core/profile/profile_csv.h"

#include <fmt/format.h>

#include "core/base/file_name.h"
#include "core/base/text.h"

namespace litelens {

std::string profile_csv(std::span<const TensorProfile> rows) {
  std::string text;
  for (const TensorProfile& row : rows) {
    // Nine digits bring every float32 back.
    text += fmt::format("{},{:.9g},{:.9g},", row.tensor, row.min, row.max);
    for (const std::uint64_t count : row.counts.values()) {
      const fmt::format_int digits(count);
      text.append(digits.data(), digits.size()) += ',';
    }
    text += '\n';
  }
  return text;
}

void write_profile_csv(const Profile& profile, AtomicFile& file) {
  for (const TensorProfile& row : profile.tensors) file.write(profile_csv({&row, 1}));
}

std::filesystem::path path_beside_model(const Model& model, std::string_view suffix) {
  const Source& source = model.source;
  std::string name = source.path.stem().string();
  if (!source.entry.empty()) {
    // Models of one container must not share a name.
    const std::string inner = printable(path_of_name(source.entry).stem().string());
    if (!name.starts_with(inner)) name += "_" + inner.substr(0, 100);
  }
  return source.path.parent_path() / path_of_name(name.append(suffix));
}

}  // namespace litelens
