#include "core/base/error.h"
#include "core/base/file_name.h"
#include "core/base/text.h"
#include "core/formats/tflite/read_context.h"

namespace litelens {
namespace {

std::string outside_file(std::uint64_t offset, std::uint64_t size, std::size_t file_size) {
  return fmt::format(
      "its {} at offset {} lie past the end of the file ({}). The file was cut short; download or "
      "copy it again.",
      counted(size, "byte"), with_commas(offset), counted(file_size, "byte"));
}

// Only inside the model's folder: the name comes from a stranger's file.
std::optional<SharedBytes> file_beside(const std::filesystem::path& model,
                                       const std::string& name) {
  const std::filesystem::path relative = path_of_name(name).lexically_normal();
  const bool inside = !relative.empty() && !relative.has_root_path() && *relative.begin() != "..";
  const auto path = model.parent_path() / (inside ? relative : relative.filename());
  std::error_code error;
  if (!std::filesystem::is_regular_file(path, error)) return std::nullopt;
  return SharedBytes::map(path);
}

void read_external_buffers(ReadContext& context, const ExternalFileFinder& find) {
  const auto& groups = or_empty(context.file.external_buffer_groups());
  std::map<std::string, std::optional<SharedBytes>> files;
  for (const tflite::ExternalBuffer* buffer : or_empty(context.file.external_buffers())) {
    ReadContext::External& external = context.externals[buffer->id()];
    if (buffer->group() >= groups.size()) {
      external.fault = fmt::format("its external file, number {}, is not listed.", buffer->group());
      continue;
    }
    external.file = context.copy(groups.Get(buffer->group())->name());
    const auto [entry, added] = files.try_emplace(external.file);
    std::optional<SharedBytes>& file = entry->second;
    if (added) {
      file = find ? find(external.file) : file_beside(context.model.source.path, external.file);
      if (file) context.model.external_files.push_back(*file);
    }
    const std::string packing = context.copy(buffer->packing());
    if (!file) {
      external.fault = fmt::format(
          "its values are in \"{}\", which was not found. Put that file "
          "beside the model.",
          printable(external.file));
    } else if (!packing.empty() && packing != "unpacked") {
      external.fault = fmt::format(
          "its values are packed as \"{}\", a layout that only its "
          "accelerator knows.",
          printable(packing));
    } else if (const auto data = slice(file->view, buffer->offset(), buffer->length())) {
      external.data = *data;
    } else {
      external.fault =
          fmt::format("in \"{}\", {}", printable(external.file),
                      outside_file(buffer->offset(), buffer->length(), file->view.size()));
    }
  }
}

}  // namespace

void read_buffers(ReadContext& context, const ExternalFileFinder& find_external) {
  const Bytes whole = context.model.source.bytes.view;
  std::vector<Bytes>& buffers = context.model.buffers;
  for (const tflite::Buffer* buffer : or_empty(context.file.buffers())) {
    Bytes data = blob_of(buffer->data());
    if (data.empty() && buffer->offset() > 1) {
      const auto inside = slice(whole, buffer->offset(), buffer->size());
      data = inside.value_or(Bytes());
      ++context.model.buffers_by_offset;
      if (!inside) {
        context.buffer_faults[buffers.size()] =
            outside_file(buffer->offset(), buffer->size(), whole.size());
      }
    }
    buffers.push_back(data);
  }
  if (!context.buffer_faults.empty()) {
    context.model.warnings.push_back(fmt::format(
        "The file ends before {} of its weights. It was cut short; download or copy it again.",
        counted(context.buffer_faults.size(), "buffer")));
  }
  read_external_buffers(context, find_external);
}

}  // namespace litelens
