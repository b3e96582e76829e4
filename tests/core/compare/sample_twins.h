#pragma once

#include "core/compare/measurement.h"
#include "core/formats/open_model.h"
#include "tests/support/files.h"

namespace litelens::test {

inline ModelPtr sample_model(const std::string& kind) {
  return open_model(source_path("resources/sample/shapes_" + kind + ".tflite"));
}

// The first few of the sample's files.
class SampleFiles {
 public:
  explicit SampleFiles(int count) {
    std::vector<std::filesystem::path> files{
        std::filesystem::directory_iterator(source_path("resources/sample/data")), {}};
    std::ranges::sort(files);
    for (int i = 0; i < count; ++i) {
      folder_.write(fmt::format("{:03}.bin", i), read_file(files[i * files.size() / count]));
    }
  }

  Measurement measure(const Comparison& comparison, const MeasureOptions& options = {}) const {
    const Dataset dataset(input_specs(*comparison.reference, 0),
                          {.sources = {{.path = folder_.path()}}});
    return measure_error(comparison, dataset, options);
  }

 private:
  TempDir folder_;
};

}  // namespace litelens::test
