#pragma once

#include "core/dataset/sources/file_reader.h"
#include "core/dataset/sources/source.h"

namespace litelens {

// One input's files, opened and checked.
struct FileSurvey {
  struct Entry {
    std::size_t first = 0;  // The position of its first sample.
    std::size_t file = 0;
    FileRun run;  // Without `read` for a bad file.
  };

  SampleFiles found;
  std::vector<Entry> entries;

  const Entry& entry_at(std::size_t position) const;
  std::filesystem::path path_of(const Entry& entry) const {
    return found.root / found.files[entry.file].name;
  }
};

// Fills all of `report` but its description. Unless `thorough`, it gives up on a folder whose first
// few hundred files are all bad.
FileSurvey survey_files(SourceContext& context, bool thorough, const Progress& progress,
                        SourceReport& report);

std::string describe_files(const FileSurvey& survey, const SourceContext& context,
                           const SourceReport& report);

// Reads a few samples from all over the dataset as a float input would get them. Empty unless the
// quantized input would clip much of them.
std::string look_for_clipping(const FileSurvey& survey, const SourceContext& context,
                              std::size_t samples, const Progress& progress);

}  // namespace litelens
