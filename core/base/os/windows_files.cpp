#include <windows.h>

#include <algorithm>
#include <map>
#include <memory>
#include <mutex>

#include "core/base/file_name.h"
#include "core/base/os/os.h"

namespace litelens::os {
namespace {

// While a file is open or mapped, Windows lets no converter replace it. So a file of ordinary size
// is copied into memory and closed at once.
constexpr std::uint64_t kLargestCopied = std::uint64_t{512} << 20;
constexpr std::size_t kLargestTransfer = std::size_t{16} << 20;
constexpr std::size_t kLongestName = 255;
constexpr DWORD kShareAll = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;

// As errno where that says the same, so that messages read alike on every system.
[[noreturn]] void throw_last_error(DWORD code = GetLastError()) {
  const std::error_code error(static_cast<int>(code), std::system_category());
  const std::error_condition portable = error.default_error_condition();
  if (code == ERROR_NO_DATA) throw std::system_error(make_error_code(std::errc::broken_pipe));
  if (code == ERROR_SHARING_VIOLATION || code == ERROR_LOCK_VIOLATION) {
    throw std::system_error(make_error_code(std::errc::device_or_resource_busy));
  }
  if (portable.category() != std::generic_category()) throw std::system_error(error);
  throw std::system_error(portable.value(), std::generic_category());
}

void or_throw(BOOL succeeded) {
  if (!succeeded) throw_last_error();
}

using Handle = std::unique_ptr<void, decltype([](HANDLE handle) { CloseHandle(handle); })>;

// Null on failure. Backup semantics let a folder be opened.
Handle try_to_open(const std::filesystem::path& path, DWORD access, DWORD how = OPEN_EXISTING) {
  HANDLE handle = CreateFileW(path.c_str(), access, kShareAll, nullptr, how,
                              FILE_FLAG_BACKUP_SEMANTICS, nullptr);
  return Handle(handle == INVALID_HANDLE_VALUE ? nullptr : handle);
}

Handle opened(Handle handle) {
  or_throw(handle != nullptr);
  return handle;
}

bool is_missing(DWORD error) {
  return error == ERROR_FILE_NOT_FOUND || error == ERROR_PATH_NOT_FOUND;
}

// What File::handle_ points to. A file that was copied keeps only its last status.
struct OpenFile {
  Handle handle;
  File::Status last_status;
};

std::intptr_t keep(Handle handle) {
  return reinterpret_cast<std::intptr_t>(new OpenFile{std::move(handle)});
}

OpenFile& open_file(std::intptr_t kept) { return *reinterpret_cast<OpenFile*>(kept); }

HANDLE handle_in(std::intptr_t kept) { return open_file(kept).handle.get(); }

bool is_named(HANDLE handle, const std::filesystem::path& path) {
  const Handle other = try_to_open(path, 0);
  BY_HANDLE_FILE_INFORMATION ours{};
  BY_HANDLE_FILE_INFORMATION named{};
  return other && GetFileInformationByHandle(handle, &ours) &&
         GetFileInformationByHandle(other.get(), &named) &&
         ours.dwVolumeSerialNumber == named.dwVolumeSerialNumber &&
         ours.nFileIndexHigh == named.nFileIndexHigh && ours.nFileIndexLow == named.nFileIndexLow;
}

// The system drops this lock however the process ends. It covers a byte that no file reaches,
// because a lock also bars our own libraries from writing.
bool try_to_hold(HANDLE handle) { return LockFile(handle, 0, DWORD{1} << 30, 1, 0) != 0; }

struct Views {
  struct View {
    std::size_t size = 0;
    bool is_lost = false;
  };
  std::mutex mutex;
  std::map<const std::byte*, View> by_start;
};

Views& views() {
  static auto* const all = new Views;  // Files may be unmapped during exit.
  return *all;
}

// A mapped file cannot be cut short, but its disk can go away. The whole view then becomes zeros.
// Another thread that touches it meanwhile meets an access violation, and waits here.
LONG WINAPI on_page_error(EXCEPTION_POINTERS* exception) {
  const EXCEPTION_RECORD& record = *exception->ExceptionRecord;
  const bool is_unreadable = record.ExceptionCode == EXCEPTION_IN_PAGE_ERROR;
  if (!is_unreadable && record.ExceptionCode != EXCEPTION_ACCESS_VIOLATION) {
    return EXCEPTION_CONTINUE_SEARCH;
  }
  if (record.ExceptionInformation[0] != EXCEPTION_READ_FAULT) return EXCEPTION_CONTINUE_SEARCH;
  const std::scoped_lock lock(views().mutex);
  for (auto& [start, view] : views().by_start) {
    if (record.ExceptionInformation[1] - reinterpret_cast<ULONG_PTR>(start) >= view.size) continue;
    if (is_unreadable && !view.is_lost) {
      view.is_lost =
          UnmapViewOfFile(start) && VirtualAlloc(const_cast<std::byte*>(start), view.size,
                                                 MEM_RESERVE | MEM_COMMIT, PAGE_READONLY);
    }
    if (view.is_lost) return EXCEPTION_CONTINUE_EXECUTION;
  }
  return EXCEPTION_CONTINUE_SEARCH;
}

Bytes view_of(HANDLE file, std::size_t size) {
  [[maybe_unused]] static const void* const handler = AddVectoredExceptionHandler(0, on_page_error);
  const Handle section =
      opened(Handle(CreateFileMappingW(file, nullptr, PAGE_READONLY, 0, 0, nullptr)));
  const auto* start =
      static_cast<const std::byte*>(MapViewOfFile(section.get(), FILE_MAP_READ, 0, 0, size));
  or_throw(start != nullptr);
  const std::scoped_lock lock(views().mutex);
  views().by_start[start] = {size};
  return {start, size};
}

// In pages of its own, aligned as a view is. They start as zeros, in case the file has shrunk.
Bytes copy_of(HANDLE file, std::size_t size) {
  auto* start = static_cast<std::byte*>(
      VirtualAlloc(nullptr, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE));
  or_throw(start != nullptr);
  DWORD got = 1;
  for (std::size_t done = 0; done < size && got > 0; done += got) {
    if (!ReadFile(file, start + done, std::min(size - done, kLargestTransfer), &got, nullptr)) {
      const DWORD error = GetLastError();
      VirtualFree(start, 0, MEM_RELEASE);
      throw_last_error(error);
    }
  }
  return {start, size};
}

}  // namespace

bool is_out_of_space(const std::error_code& error) {
  return error == std::errc::no_space_on_device || error == std::errc::file_too_large ||
         error == std::error_code(ERROR_DISK_QUOTA_EXCEEDED, std::system_category());
}

File File::open_to_read(const std::filesystem::path& path) {
  return File(keep(opened(try_to_open(path, GENERIC_READ))));
}

std::optional<File> File::open_stream(const std::filesystem::path& path) {
  if (path == "/dev/stdout" || path == "/dev/stderr") {
    HANDLE given = GetStdHandle(path == "/dev/stdout" ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE);
    HANDLE copy = nullptr;
    if (given == INVALID_HANDLE_VALUE ||
        !DuplicateHandle(GetCurrentProcess(), given, GetCurrentProcess(), &copy, 0, FALSE,
                         DUPLICATE_SAME_ACCESS)) {
      throw std::system_error(make_error_code(std::errc::bad_file_descriptor));
    }
    return File(keep(Handle(copy)));
  }
  // The full name of NUL, CON and every pipe starts so. A pipe may be opened only once.
  if (!absolute_path(path).native().starts_with(LR"(\\.\)")) {
    if (std::error_code unknown; std::filesystem::is_directory(path, unknown)) {
      throw std::system_error(make_error_code(std::errc::is_a_directory));
    }
    return std::nullopt;
  }
  Handle device = opened(try_to_open(path, GENERIC_WRITE));
  if (GetFileType(device.get()) == FILE_TYPE_DISK) return std::nullopt;
  return File(keep(std::move(device)));
}

std::optional<File> File::create_held(const std::filesystem::path& path) {
  if (!remove_if_abandoned(path)) return std::nullopt;
  Handle handle = try_to_open(path, GENERIC_WRITE | FILE_READ_ATTRIBUTES, CREATE_NEW);
  if (!handle && GetLastError() == ERROR_FILE_EXISTS) return std::nullopt;
  File file(keep(opened(std::move(handle))));
  // Until it is held, another process may take it for abandoned. A disk without locks will do.
  const bool taken =
      !try_to_hold(handle_in(file.handle_)) && GetLastError() == ERROR_LOCK_VIOLATION;
  if (taken || !file.has_name(path)) return std::nullopt;
  return file;
}

std::optional<File> File::create_nameless(const std::filesystem::path& /*folder*/) {
  return std::nullopt;
}

File::~File() {
  if (handle_ != kClosed) delete &open_file(handle_);
}

bool File::take_name(const std::filesystem::path& /*path*/) const {
  throw std::system_error(make_error_code(std::errc::function_not_supported));
}

bool File::has_name(const std::filesystem::path& path) const {
  return is_named(handle_in(handle_), path);
}

File::Status File::status() const {
  const OpenFile& file = open_file(handle_);
  if (!file.handle) return file.last_status;
  if (GetFileType(file.handle.get()) != FILE_TYPE_DISK) return {};
  BY_HANDLE_FILE_INFORMATION facts{};
  or_throw(GetFileInformationByHandle(file.handle.get(), &facts));
  const bool is_folder = (facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0;
  const FILETIME& written = facts.ftLastWriteTime;
  return {!is_folder, is_folder, std::uint64_t{facts.nFileSizeHigh} << 32 | facts.nFileSizeLow,
          std::int64_t{written.dwHighDateTime} << 32 | written.dwLowDateTime};
}

void File::write(Bytes bytes) const {
  for (DWORD written = 0; !bytes.empty(); bytes = bytes.subspan(written)) {
    or_throw(WriteFile(handle_in(handle_), bytes.data(), std::min(bytes.size(), kLargestTransfer),
                       &written, nullptr));
  }
}

// Says now, not after a long run, that a spreadsheet has the file open.
void File::prepare_to_replace(const std::filesystem::path& path) const {
  // Windows would only call the name invalid.
  if (path.filename().native().size() > kLongestName) {
    throw std::system_error(make_error_code(std::errc::filename_too_long));
  }
  if (!try_to_open(path, GENERIC_WRITE | DELETE) && !is_missing(GetLastError())) throw_last_error();
}

void File::sync() const { or_throw(FlushFileBuffers(handle_in(handle_))); }

Bytes File::map(std::size_t size) const {
  if (size > kLargestCopied) return view_of(handle_in(handle_), size);
  const Bytes copy = size == 0 ? Bytes() : copy_of(handle_in(handle_), size);
  // Taken after the copy, so that a write during it shows.
  open_file(handle_).last_status = status();
  open_file(handle_).handle.reset();
  return copy;
}

bool remove_if_abandoned(const std::filesystem::path& path) {
  const Handle file = try_to_open(path, GENERIC_WRITE | FILE_READ_ATTRIBUTES);
  if (!file) return is_missing(GetLastError());
  return try_to_hold(file.get()) && is_named(file.get(), path) && DeleteFileW(path.c_str());
}

void unmap(Bytes mapping) {
  if (mapping.empty()) return;
  const std::scoped_lock lock(views().mutex);
  const auto view = views().by_start.extract(mapping.data());
  if (view && !view.mapped().is_lost) {
    UnmapViewOfFile(mapping.data());
  } else {
    VirtualFree(const_cast<std::byte*>(mapping.data()), 0, MEM_RELEASE);
  }
}

bool has_lost_pages(Bytes mapping) {
  const std::scoped_lock lock(views().mutex);
  const auto view = views().by_start.find(mapping.data());
  return view != views().by_start.end() && view->second.is_lost;
}

// Unlocking pages that are not locked takes them out of the working set. A copy's would only go to
// the page file.
void drop_pages(Bytes part) {
  MEMORY_BASIC_INFORMATION region{};
  if (VirtualQuery(part.data(), &region, sizeof region) != 0 && region.Type == MEM_MAPPED) {
    VirtualUnlock(const_cast<std::byte*>(part.data()), part.size());
  }
}

}  // namespace litelens::os
