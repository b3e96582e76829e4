#include <algorithm>

#include "core/base/atomic_file.h"
#include "core/base/file_name.h"
#include "core/base/text.h"
#include "core/dataset/dataset.h"
#include "core/dataset/sources/file_survey.h"
#include "core/dataset/warnings.h"

namespace litelens {
namespace {

bool lies_within(const std::filesystem::path& file, const std::filesystem::path& folder) {
  std::error_code error;
  auto above = real_path(file);
  while (above.has_relative_path()) {
    above = above.parent_path();
    if (std::filesystem::equivalent(above, folder, error)) return true;
  }
  return false;
}

// The two passes of a profile must see the same values.
void require_unchanged_sample(const std::filesystem::path& path, const SampleFile& file) {
  std::error_code error;
  const auto modified = std::filesystem::last_write_time(path, error);
  if (error) {
    fail("{}: the sample was there when the run began, but now: {}", printable(path.string()),
         error.message());
  }
  if (modified != file.modified || std::filesystem::file_size(path, error) != file.bytes) {
    fail("{}: the sample was changed during the run; start again", printable(path.string()));
  }
}

class FileSource : public SampleSource {
 public:
  FileSource(SourceContext context, bool skip_bad, const Progress& progress)
      : context_(std::move(context)), survey_(survey_files(context_, skip_bad, progress, report_)) {
    report_.description = describe_files(survey_, context_, report_);
    std::vector<std::string>& warnings = report_.warnings;
    warnings.insert(warnings.end(), context_.warnings.begin(), context_.warnings.end());
    warnings.push_back(context_.batch_warning);
    if (context_.scaler) warnings.push_back(normalization_warning(context_.source.image));
    if (context_.input.is_quantized())
      warnings.push_back(look_for_clipping(survey_, context_, report_.size, progress));
    std::erase(warnings, "");
  }

  void read(std::size_t position, Sample& out) const override {
    const FileSurvey::Entry& entry = survey_.entry_at(position);
    const SampleFile& file = survey_.found.files[entry.file];
    const auto path = survey_.path_of(entry);
    require_unchanged_sample(path, file);
    try {
      entry.run.read(path, position - entry.first, out);
    } catch (const Error& error) {
      require_unchanged_sample(path, file);
      throw UnreadableSample(naming_the_file(path, error.what()));
    }
    require_unchanged_sample(path, file);
  }

  SampleOrigin origin(std::size_t position) const override {
    const FileSurvey::Entry& entry = survey_.entry_at(position);
    return {survey_.path_of(entry), survey_.found.files[entry.file].name,
            entry.run.array,        position - entry.first,
            entry.run.count,        position};
  }

  void refuse_to_overwrite(const std::filesystem::path& output) const override {
    std::error_code absent;
    const std::uint64_t bytes = std::filesystem::file_size(output, absent);
    for (const FileSurvey::Entry& entry : survey_.entries) {
      if (!absent && survey_.found.files[entry.file].bytes == bytes) {
        litelens::refuse_to_overwrite(output, survey_.path_of(entry), "a sample");
      }
    }
    for (const LabelArray& labels : report_.labels) {
      if (!absent) litelens::refuse_to_overwrite(output, labels.file, "the labels");
    }
    require(output.extension() != ".bin" || !lies_within(output, context_.source.path),
            "{} is inside the dataset {}, where raw files would be taken for samples; choose a "
            "place outside it",
            printable(output.parent_path().string()), printable(context_.source.path.string()));
  }

 private:
  SourceContext context_;
  FileSurvey survey_;
};

}  // namespace

SampleSources open_file_sources(const std::vector<InputSpec>& inputs, const DatasetRequest& request,
                                const Progress& progress) {
  const auto dataset = std::make_shared<DatasetContext>();
  dataset->inputs = inputs.size();
  for (const InputSpec& input : inputs) {
    dataset->input_names.insert({input.name, input.signature_name});
    dataset->has_image_input =
        dataset->has_image_input || image_axes(input.shape, ChannelLayout::FromShape);
  }
  std::vector<std::filesystem::path> paths;
  paths.reserve(inputs.size());
  for (const InputSource& source : request.sources) paths.push_back(source.path);
  if (paths.size() > 1 && std::ranges::count(paths, paths[0]) == std::ssize(paths)) {
    paths = paths_named_after(inputs, paths[0]).value_or(paths);
  }
  SampleSources sources;
  for (std::size_t position = 0; position < inputs.size(); ++position) {
    require(!paths[position].empty(), "no folder is chosen for {}", input_label(inputs[position]));
    if (paths[position].extension() == kDrawnExtension) {
      sources.push_back(open_drawn_source(inputs[position], paths[position]));
      continue;
    }
    SourceContext context{inputs[position], request.sources[position], dataset};
    context.source.path = paths[position];
    sources.push_back(std::make_shared<FileSource>(std::move(context), request.skip_bad, progress));
  }
  return sources;
}

}  // namespace litelens
