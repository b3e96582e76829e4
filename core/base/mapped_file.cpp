#include "core/base/mapped_file.h"

#include "core/base/error.h"

namespace litelens {
namespace {

const char* read_advice(const std::error_code& error) {
  if (error == std::errc::no_such_file_or_directory) return " Check the path.";
  if (error == std::errc::permission_denied) return " Ask for read permission, or copy the file.";
  if (error == std::errc::not_enough_memory) return " Raise the address-space limit (ulimit -v).";
  if (error == std::errc::too_many_files_open) return " Close some models.";
  if (error == std::errc::device_or_resource_busy) return " Close the program that has it open.";
  return "";
}

}  // namespace

MappedFile::MappedFile(const std::filesystem::path& path) try
    : path_(path), file_(os::File::open_to_read(path)), opened_(file_.status()) {
  if (!opened_.is_regular) {
    fail("{}: cannot be read: {}", path.string(),
         opened_.is_folder ? "it is a folder. Choose a file inside it."
                           : "it is a pipe or a device. Save it as a file first.");
  }
  bytes_ = file_.map(opened_.size);
} catch (const std::system_error& error) {
  fail("{}: cannot be read: {}.{}", path.string(), error.code().message(),
       read_advice(error.code()));
}

MappedFile::~MappedFile() { os::unmap(bytes_); }

bool MappedFile::was_modified() const {
  try {
    const os::File::Status now = file_.status();
    return os::has_lost_pages(bytes_) || now.size != opened_.size ||
           now.modified != opened_.modified;
  } catch (const std::system_error&) {
    return true;
  }
}

void MappedFile::release(Bytes part) const {
  const std::size_t offset = reinterpret_cast<std::uintptr_t>(part.data()) -
                             reinterpret_cast<std::uintptr_t>(bytes_.data());
  if (!part.empty() && slice(bytes_, offset, part.size())) os::drop_pages(part);
}

SharedBytes SharedBytes::map(const std::filesystem::path& path) {
  auto file = std::make_shared<const MappedFile>(path);
  return {file->bytes(), file, nullptr};
}

SharedBytes SharedBytes::own(std::string content) {
  auto memory = std::make_shared<const std::string>(std::move(content));
  return {bytes_of(*memory), nullptr, memory};
}

}  // namespace litelens
