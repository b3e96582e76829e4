#include "core/dataset/serialize.h"

#include <cerrno>
#include <fstream>

#include "core/base/text.h"

namespace litelens {
namespace {

// Short, and harmless on any file system.
std::string plain_file_word(std::string_view text) {
  std::string word(text.substr(0, 60));
  for (char& letter : word) {
    const bool plain = (letter >= '0' && letter <= '9') || (letter >= 'a' && letter <= 'z') ||
                       (letter >= 'A' && letter <= 'Z') || letter == '-';
    if (!plain) letter = '_';
  }
  return word;
}

// A hidden folder inside the target, whose content moves up once all of it is written.
class StagingFolder {
 public:
  explicit StagingFolder(std::filesystem::path target) : target_(std::move(target)) {
    std::error_code error;
    created_ = std::filesystem::create_directories(target_, error);
    check(error);
    require(std::filesystem::is_empty(target_, error), "{} is not empty; choose a new folder",
            printable(target_.string()));
    std::filesystem::create_directory(path(), error);
    check(error);
  }

  ~StagingFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path(), ignored);
    if (created_) std::filesystem::remove(target_, ignored);  // Fails unless it is empty.
  }
  StagingFolder(const StagingFolder&) = delete;
  StagingFolder& operator=(const StagingFolder&) = delete;

  void write(const std::filesystem::path& name, Bytes content) const {
    std::error_code error;
    std::filesystem::create_directories((path() / name).parent_path(), error);
    check(error);
    std::ofstream file(path() / name, std::ios::binary);
    file << as_text(content);
    file.close();
    if (!file) check({errno != 0 ? errno : EIO, std::generic_category()});
  }

  void commit() const {
    const std::vector<std::filesystem::path> entries(std::filesystem::directory_iterator(path()),
                                                     {});
    for (const auto& entry : entries) {
      std::error_code error;
      std::filesystem::rename(entry, target_ / entry.filename(), error);
      check(error);
    }
  }

 private:
  std::filesystem::path path() const { return target_ / ".partial"; }

  void check(const std::error_code& error) const {
    if (error)
      fail("cannot write to {}: {}. Choose another place.", printable(target_.string()),
           error.message());
  }

  std::filesystem::path target_;
  bool created_ = false;
};

}  // namespace

std::vector<std::filesystem::path> serialize_dataset(const Dataset& dataset,
                                                     const std::filesystem::path& folder,
                                                     const Progress& progress) {
  const auto& inputs = dataset.inputs();
  std::vector<std::filesystem::path> subfolders(inputs.size());
  for (std::size_t input = 0; input < inputs.size(); ++input) {
    require(inputs[input].type != Type::String, "{} takes text, which has no raw form",
            input_label(inputs[input]));
    if (inputs.size() > 1) {
      subfolders[input] = fmt::format("{}_{}", input, plain_file_word(inputs[input].name));
    }
  }
  dataset.refuse_to_overwrite(folder / "sample.bin");
  const StagingFolder staging(folder);
  const std::size_t digits = std::max<std::size_t>(std::to_string(dataset.size() - 1).size(), 4);
  Sample values;
  for (std::size_t sample = 0; sample < dataset.size(); ++sample) {
    progress.step(sample, dataset.size());
    for (std::size_t input = 0; input < inputs.size(); ++input) {
      dataset.read(sample, input, values);
      const auto origin =
          std::filesystem::path(dataset.sample_name(sample, input)).replace_extension();
      staging.write(subfolders[input] / fmt::format("{:0{}}_{}.bin", sample, digits,
                                                    plain_file_word(origin.string())),
                    values.bytes);
    }
  }
  staging.commit();
  for (auto& subfolder : subfolders) subfolder = subfolder.empty() ? folder : folder / subfolder;
  return subfolders;
}

}  // namespace litelens
