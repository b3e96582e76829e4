#include "core/formats/open_model.h"

#include "core/formats/tflite/reader.h"

namespace litelens {

ModelPtr open_model(const std::filesystem::path& path, const std::string& entry,
                    const Progress& progress) {
  progress.check();
  return read_tflite({path, entry, SharedBytes::map(path)});
}

}  // namespace litelens
