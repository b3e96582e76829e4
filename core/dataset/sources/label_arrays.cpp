#include "core/dataset/sources/label_arrays.h"

#include <algorithm>

#include "core/base/file_name.h"
#include "core/dataset/file_names.h"

namespace litelens {
namespace {

std::optional<std::size_t> first_labelled(const std::string& file, const SpareArray& spare,
                                          const std::vector<SampleStack>& stacks,
                                          std::size_t samples) {
  if (spare.shape.empty()) return std::nullopt;
  const auto rows = static_cast<std::size_t>(spare.shape[0]);
  const std::string part = dataset_part_in(file + ":" + spare.array);
  const auto folder = std::filesystem::path(file).parent_path();
  int best = -1;
  std::optional<std::size_t> first;
  for (const SampleStack& stack : stacks) {
    if (stack.count != rows) continue;
    const std::string its_part = dataset_part_in(stack.file + ":" + stack.array);
    if (!part.empty() && !its_part.empty() && part != its_part) continue;
    const int likeness = (stack.file == file ? 4 : 0) + (part == its_part ? 2 : 0) +
                         (std::filesystem::path(stack.file).parent_path() == folder ? 1 : 0);
    if (likeness == best) first.reset();
    if (likeness > best) first = stack.first;
    best = std::max(best, likeness);
  }
  return best < 0 && rows == samples && stacks.size() != 1 ? std::optional<std::size_t>(0) : first;
}

}  // namespace

bool holds_labels(const std::string& file, const SpareArray& spare,
                  const std::set<std::size_t>& counts) {
  const std::string name =
      spare.array.empty() ? std::filesystem::path(file).stem().string() : spare.array;
  if (spare.named_as_labels || mentions_labels(name)) return true;
  const Shape& shape = spare.shape;
  const bool one_each =
      shape.size() == 1 || (shape.size() == 2 && (shape[1] == 1 || spare.whole_numbers));
  return one_each && shape[0] > 1 && counts.contains(static_cast<std::size_t>(shape[0]));
}

LabelArray label_array(const std::filesystem::path& root, const std::string& file,
                       const SpareArray& spare, const std::vector<SampleStack>& stacks,
                       std::size_t samples) {
  return {.file = root / file,
          .name = spare.array.empty() ? file : file + ":" + spare.array,
          .shape = spare.shape,
          .first = first_labelled(file, spare, stacks, samples),
          .read = [path = root / file, read = spare.read] {
            try {
              return read(path);
            } catch (const Error& error) {
              throw Error(naming_the_file(path, error.what()));
            }
          }};
}

std::vector<SampleFile> label_files_beside(const std::filesystem::path& file) {
  namespace fs = std::filesystem;
  const std::string part = dataset_part_in(file.stem().string());
  std::vector<SampleFile> files;
  std::error_code error;
  for (fs::directory_iterator entry(absolute_path(file).parent_path(), error);
       !error && entry != fs::directory_iterator(); entry.increment(error)) {
    const fs::path name = entry->path().filename();
    if (name.extension() != ".npy" || name == file.filename()) continue;
    const std::string stem = name.stem().string();
    if (!is_label_name(stem) || dataset_part_in(stem) != part) continue;
    std::error_code unreadable;
    const std::uint64_t bytes = entry->file_size(unreadable);
    if (!unreadable) files.push_back({name.string(), SampleKind::Npy, bytes});
  }
  std::ranges::sort(files, {}, &SampleFile::name);
  return files;
}

}  // namespace litelens
