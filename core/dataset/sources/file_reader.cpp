#include "core/dataset/sources/file_reader.h"

#include <cerrno>
#include <fstream>

#include "core/base/text.h"

namespace litelens {

const PixelScaler& SourceContext::pixel_scaler(const ImageAxes& axes) {
  if (!scaler) notes.insert(scaler.emplace(input, source.image, axes).description());
  return *scaler;
}

OpenedFile open_sample_file(const std::filesystem::path& path, const SampleFile& file,
                            SourceContext& context, const Progress& progress) {
  if (!file.error.empty()) throw Error(file.error);
  if (context.input.type == Type::String) return {{open_text(context)}};
  switch (file.kind) {
    case SampleKind::Npy:
      return open_npy(path, file.bytes, context);
    case SampleKind::Npz:
      return open_npz(path, context);
    case SampleKind::Table:
      return open_table(path, context, progress);
    case SampleKind::Image:
      return {{open_image(path, context)}};
    case SampleKind::Sound:
      return {{open_sound(path, context)}};
    case SampleKind::Raw:
      break;
  }
  return {{open_raw(path, file.bytes, context)}};
}

std::string naming_the_file(const std::filesystem::path& path, std::string_view error) {
  const std::string name = printable(path.string());
  if (error.find(name) != std::string_view::npos) return std::string(error);
  return fmt::format("{}: {}", name, error);
}

void read_file_part(const std::filesystem::path& path, std::uint64_t offset,
                    std::span<std::byte> out) {
  std::ifstream file(path, std::ios::binary);
  if (!file) fail("cannot be opened: {}", std::generic_category().message(errno));
  file.seekg(static_cast<std::streamoff>(offset));
  file.read(reinterpret_cast<char*>(out.data()), std::ssize(out));
  require(file.gcount() == std::ssize(out), "the file ends too early, or cannot be read");
}

std::vector<std::byte> read_file_start(const std::filesystem::path& path, std::uint64_t bytes) {
  std::vector<std::byte> content(bytes);
  read_file_part(path, 0, content);
  return content;
}

}  // namespace litelens
