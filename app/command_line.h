#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace litelens {

inline constexpr int kExitSuccess = 0;
inline constexpr int kExitFindings = 1;
inline constexpr int kExitUnusable = 2;
inline constexpr int kExitInterrupted = 130;

// A program or subcommand as plain data. Only command_line.cpp sees CLI11, which is slow to
// compile.
struct Command {
  // A bool is a flag, which also takes =true or =false. An optional<bool> is a flag whose value may
  // also follow after a space. A vector takes many values.
  using Target = std::variant<bool*, std::optional<bool>*, int*, std::optional<int>*, std::int64_t*,
                              std::optional<std::int64_t>*, double*, std::optional<double>*,
                              std::string*, std::vector<std::string>*>;

  struct Argument {
    std::string name;  // "--output" or "-o,--output"; "MODEL" for a positional one.
    Target target;
    std::string help;
    std::string value_name;  // "FILE"
    bool required = false;
    std::vector<std::string> choices;
  };

  std::string name;
  std::string summary;
  std::vector<Argument> arguments;

  // Returns the exit code. It owns, by capture, whatever the arguments point to.
  std::function<int(const std::stop_token&)> run;

  std::string footer;
  std::vector<Command> subcommands;
};

// Parses, adds --help and --version, runs, and turns errors and Ctrl-C into messages and exit
// codes.
int run_command_line(const Command& program, int argc, char** argv);

// Parses only. Returns an exit code if the program should end: after --help, or on a wrong call.
std::optional<int> parse_command_line(const Command& program, int argc, char** argv);

// To stdout. Fails on a closed pipe or a full disk.
void print_result(std::string_view text);

// One line to stderr, with control characters escaped.
void print_note(std::string_view text);

}  // namespace litelens
