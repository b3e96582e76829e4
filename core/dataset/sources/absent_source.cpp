#include "core/base/text.h"
#include "core/dataset/sources/source.h"

namespace litelens {
namespace {

class AbsentSource : public SampleSource {
 public:
  AbsentSource(std::filesystem::path path, std::shared_ptr<const std::vector<std::string>> names,
               const std::string& description)
      : path_(std::move(path)), names_(std::move(names)) {
    report_.size = names_->size();
    report_.description = description;
  }

  void read(std::size_t /*position*/, Sample& /*out*/) const override {
    fail("An analysis holds no samples, and they are not at {}. Run a dataset to see values.",
         printable(path_.string()));
  }

  SampleOrigin origin(std::size_t position) const override {
    return {.name = (*names_)[position], .position = position};
  }

 private:
  std::filesystem::path path_;
  std::shared_ptr<const std::vector<std::string>> names_;
};

}  // namespace

std::shared_ptr<const SampleSource> open_absent_source(
    const std::filesystem::path& path, std::shared_ptr<const std::vector<std::string>> names,
    const std::string& description) {
  return std::make_shared<AbsentSource>(path, std::move(names), description);
}

}  // namespace litelens
