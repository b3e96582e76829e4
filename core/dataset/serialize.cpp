#include "core/dataset/serialize.h"

#include "core/base/atomic_folder.h"
#include "core/base/file_name.h"
#include "core/base/text.h"
#include "core/dataset/file_names.h"

namespace litelens {

std::vector<std::filesystem::path> serialize_dataset(const Dataset& dataset,
                                                     const std::filesystem::path& folder,
                                                     const Progress& progress,
                                                     std::vector<std::string>* skipped) {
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
  const AtomicFolder staging(folder);
  const std::size_t digits = std::max<std::size_t>(std::to_string(dataset.size() - 1).size(), 4);
  std::vector<Sample> values(inputs.size());
  for (std::size_t sample = 0; sample < dataset.size(); ++sample) {
    progress.step(sample, dataset.size());
    try {
      for (std::size_t input = 0; input < inputs.size(); ++input)
        dataset.read(sample, input, values[input]);
    } catch (const UnreadableSample& error) {
      if (!dataset.skips_bad() || skipped == nullptr || skipped->size() + 1 == dataset.size())
        throw;
      skipped->emplace_back(error.what());
      continue;
    }
    for (std::size_t input = 0; input < inputs.size(); ++input) {
      const auto origin = path_of_name(dataset.sample_name(sample, input)).replace_extension();
      staging.write(subfolders[input] / fmt::format("{:0{}}_{}.bin", sample, digits,
                                                    plain_file_word(origin.string())),
                    values[input].bytes);
    }
  }
  staging.commit();
  for (auto& subfolder : subfolders) subfolder = subfolder.empty() ? folder : folder / subfolder;
  return subfolders;
}

}  // namespace litelens
