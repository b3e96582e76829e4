#include <windows.h>

#include <array>

#include "tests/support/files.h"
#include "tests/support/programs.h"

namespace litelens::test {
namespace {

// Backslashes are doubled only before a quotation mark.
std::string quoted_word(const std::string& word) {
  std::string text = "\"";
  std::size_t backslashes = 0;
  for (const char c : word) {
    if (c == '"') text.append(backslashes + 1, '\\');
    backslashes = c == '\\' ? backslashes + 1 : 0;
    text += c;
  }
  return text.append(backslashes, '\\') + '"';
}

}  // namespace

ProgramResult run_program(const std::string& name, const std::vector<std::string>& arguments,
                          const std::vector<int>& closed) {
  std::string line = quoted_word(program_path(name + ".exe").make_preferred().string());
  for (const std::string& argument : arguments) line += ' ' + quoted_word(argument);

  const TempDir folder;
  const std::array<std::filesystem::path, 3> files{kNullDevice, folder.write("out", ""),
                                                   folder.write("err", "")};
  std::array<HANDLE, 3> streams{};
  SECURITY_ATTRIBUTES inherited{.nLength = sizeof inherited, .bInheritHandle = TRUE};
  for (std::size_t i = 0; i < streams.size(); ++i) {
    streams[i] = CreateFileW(files[i].c_str(), i == 0 ? GENERIC_READ : GENERIC_WRITE,
                             FILE_SHARE_READ, &inherited, OPEN_EXISTING, 0, nullptr);
  }
  for (const int stream : closed) CloseHandle(std::exchange(streams.at(stream), nullptr));
  STARTUPINFOA start{.cb = sizeof start,
                     .dwFlags = STARTF_USESTDHANDLES,
                     .hStdInput = streams[0],
                     .hStdOutput = streams[1],
                     .hStdError = streams[2]};
  PROCESS_INFORMATION child{};
  const BOOL started = CreateProcessA(nullptr, line.data(), nullptr, nullptr, TRUE,
                                      DETACHED_PROCESS, nullptr, nullptr, &start, &child);
  for (HANDLE stream : streams) CloseHandle(stream);
  require(started != 0, "{} could not be started; is it built?", name);

  DWORD status = 0;
  WaitForSingleObject(child.hProcess, INFINITE);
  GetExitCodeProcess(child.hProcess, &status);
  CloseHandle(child.hThread);
  CloseHandle(child.hProcess);
  return {static_cast<int>(status), read_file(files[1]), read_file(files[2])};
}

}  // namespace litelens::test
