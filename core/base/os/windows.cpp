// The process and its console. Files are in windows_files.cpp.

#include <fcntl.h>
#include <io.h>
#include <windows.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <string>
#include <thread>

#include "core/base/os/console.h"
#include "core/base/os/os.h"

namespace litelens::os {
namespace {

constexpr int kInterruptedExit = 130;
constexpr DWORD kPatienceMs = 5000;
constexpr DWORD kLongestPath = 32768;

HANDLE handle_of(std::FILE* stream) {
  const int descriptor = _fileno(stream);
  return descriptor < 0 ? INVALID_HANDLE_VALUE
                        : reinterpret_cast<HANDLE>(_get_osfhandle(descriptor));
}

// -2 stands for a stream that the process was not given.
bool is_open(std::FILE* stream) { return reinterpret_cast<std::intptr_t>(handle_of(stream)) > 0; }

void borrow_console() {
  const bool has_out = is_open(stdout);
  const bool has_err = is_open(stderr);
  if ((has_out && has_err) || !AttachConsole(ATTACH_PARENT_PROCESS)) return;
  // A console tells its mode only to those who may read it.
  if (!has_out) std::freopen("CONOUT$", "w+", stdout);
  if (!has_err) std::freopen("CONOUT$", "w+", stderr);
}

// The console outlives us, and other programs expect its code page.
UINT earlier_code_page = 0;

void restore_code_page() {
  std::fflush(nullptr);
  if (earlier_code_page != 0) SetConsoleOutputCP(earlier_code_page);
}

std::stop_source& interrupts() {
  static auto* const source = new std::stop_source;  // The handler may run during exit.
  return *source;
}

// Runs on a thread of its own. Work that is stuck must not outlive the request for long.
BOOL WINAPI on_console_event(DWORD /*event*/) {
  if (interrupts().request_stop()) Sleep(kPatienceMs);
  if (earlier_code_page != 0) SetConsoleOutputCP(earlier_code_page);
  TerminateProcess(GetCurrentProcess(), kInterruptedExit);
  return TRUE;
}

}  // namespace

int usable_cores() {
  DWORD_PTR allowed = 0;
  DWORD_PTR all = 0;
  if (GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all) && allowed != 0) {
    return std::popcount(allowed);
  }
  return std::max(static_cast<int>(std::thread::hardware_concurrency()), 1);
}

std::uint64_t available_memory() {
  MEMORYSTATUSEX memory{.dwLength = sizeof memory};
  if (!GlobalMemoryStatusEx(&memory)) return UINT64_MAX;
  // Despite its name, the second is what this process may still commit.
  return std::min(memory.ullAvailPhys, memory.ullAvailPageFile);
}

// isatty() is also true of NUL.
bool is_terminal(std::FILE* stream) {
  DWORD mode = 0;
  return GetConsoleMode(handle_of(stream), &mode) != 0;
}

std::filesystem::path executable_path() {
  std::wstring path(kLongestPath, L'\0');
  path.resize(GetModuleFileNameW(nullptr, path.data(), kLongestPath));
  return path;
}

// No file can take a standard stream's place here, but the streams need other care.
void reserve_standard_streams() {
  borrow_console();
  std::setvbuf(stderr, nullptr, _IONBF, 0);
  for (std::FILE* stream : {stdout, stderr}) {
    if (!is_open(stream)) continue;
    // Or "\n" would become "\r\n", also inside an array.
    _setmode(_fileno(stream), _O_BINARY);
    if (DWORD mode = 0; GetConsoleMode(handle_of(stream), &mode)) {
      SetConsoleMode(handle_of(stream), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
      if (earlier_code_page != 0) continue;
      earlier_code_page = GetConsoleOutputCP();
      SetConsoleOutputCP(CP_UTF8);
      std::atexit(restore_code_page);
    }
  }
}

void leave_console() {
  restore_code_page();
  earlier_code_page = 0;
  for (std::FILE* stream : {stdout, stderr}) {
    if (is_terminal(stream)) std::freopen("NUL", "w", stream);
  }
  FreeConsole();
}

std::stop_token stop_on_interrupt() {
  [[maybe_unused]] static const BOOL installed = SetConsoleCtrlHandler(on_console_event, TRUE);
  return interrupts().get_token();
}

// MinGW's own lgammaf writes signgam, which nothing here reads.
float log_gamma(float x) { return static_cast<float>(std::lgamma(static_cast<double>(x))); }

}  // namespace litelens::os
