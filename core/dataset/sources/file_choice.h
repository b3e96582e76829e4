#pragma once

#include <string>
#include <vector>

#include "core/dataset/sources/file_reader.h"

namespace litelens {

// Takes out of `found` what only lies beside the samples, with a warning for whatever could have
// been samples. Returns the .npy files among it, which may hold labels.
std::vector<SampleFile> choose_sample_files(SampleFiles& found, const SourceContext& context,
                                            const Progress& progress,
                                            std::vector<std::string>& warnings);

// "a.bin, b.bin and 7 more"
std::string some_file_names(const std::vector<SampleFile>& files);

}  // namespace litelens
