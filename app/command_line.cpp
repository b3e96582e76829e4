#include "app/command_line.h"

#include <CLI/CLI.hpp>
#include <cerrno>
#include <cstdio>
#include <system_error>

#include "app/reference_pages.h"
#include "core/base/error.h"
#include "core/base/number.h"
#include "core/base/os/os.h"
#include "core/base/text.h"

namespace litelens {
namespace {

// Not CLI11's conversion, which reads 010 as octal and follows the locale.
template <typename T>
T parse_number(const std::string& name, const std::string& text) {
  const auto number = number_from<T>(std::string_view(text).substr(text.starts_with('+') ? 1 : 0));
  if (!number) {
    throw CLI::ValidationError(fmt::format("{} takes {}, not \"{}\"", name,
                                           std::is_integral_v<T> ? "a whole number" : "a number",
                                           text));
  }
  return *number;
}

bool parse_switch(const std::string& name, const std::string& text) {
  const std::string word = ascii_lower(text);
  if (word.empty() || word == "true" || word == "1") return true;
  if (word == "false" || word == "0") return false;
  throw CLI::ValidationError(fmt::format("{} takes true or false, not \"{}\"", name, text));
}

struct ArgumentAdder {
  CLI::App& app;
  const Command::Argument& argument;

  CLI::Option* text_option(const std::function<void(const std::string&)>& store) const {
    return app.add_option_function<std::string>(argument.name, store, argument.help)
        ->multi_option_policy(argument.name.starts_with('-') ? CLI::MultiOptionPolicy::TakeLast
                                                             : CLI::MultiOptionPolicy::Throw);
  }

  CLI::Option* operator()(bool* flag) const {
    return app.add_flag(argument.name, *flag, argument.help);
  }

  CLI::Option* operator()(std::optional<bool>* flag) const {
    return text_option([flag, name = argument.name](const std::string& text) {
             *flag = parse_switch(name, text);
           })
        ->expected(0, 1);
  }

  CLI::Option* operator()(std::string* target) const {
    return text_option([target](const std::string& text) { *target = text; });
  }

  // A repeatable option takes one value at a time, or it would swallow a MODEL that follows.
  CLI::Option* operator()(std::vector<std::string>* target) const {
    return app.add_option(argument.name, *target, argument.help)
        ->allow_extra_args(!argument.name.starts_with('-'));
  }

  template <typename T>
  CLI::Option* operator()(std::optional<T>* target) const {
    return text_option([target, name = argument.name](const std::string& text) {
      *target = parse_number<T>(name, text);
    });
  }

  template <typename T>
  CLI::Option* operator()(T* target) const {
    return text_option([target, name = argument.name](const std::string& text) {
      *target = parse_number<T>(name, text);
    });
  }
};

void describe(CLI::App& app, const Command& command) {
  app.footer(command.footer);
  for (const Command::Argument& argument : command.arguments) {
    CLI::Option* option = std::visit(ArgumentAdder{app, argument}, argument.target);
    option->required(argument.required);
    if (!argument.choices.empty()) option->check(CLI::IsMember(argument.choices).description(""));
    option->type_name(value_label(argument));
  }
  for (const Command& subcommand : command.subcommands) {
    describe(*app.add_subcommand(subcommand.name, subcommand.summary)->group("Commands"),
             subcommand);
  }
  app.require_subcommand(0, 1);
}

struct Parsed {
  const Command* command = nullptr;
  std::optional<int> exit_code;
};

Parsed parse(const Command& program, int argc, char** argv) {
  CLI::App app(program.summary, program.name);
  app.allow_windows_style_options(false);  // Or /models/a.tflite would be a flag there.
  app.get_formatter()->column_width(36);
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  app.get_formatter()->label("Positionals", "Arguments");
  app.get_formatter()->label("REQUIRED", "(required)");
  app.set_version_flag("--version", program.name + " " LITELENS_VERSION);
  // For packaging, and left out of --help. Like --version, they print a text and end the program.
  const auto add_page = [&](const char* flag, const std::function<std::string()>& page) {
    app.add_flag_callback(flag, [page] { throw CLI::CallForVersion(page(), kExitSuccess); })
        ->group("");
  };
  add_page("--man-page", [&] { return man_page(program, LITELENS_VERSION); });
  add_page("--bash-completion", [&] { return bash_completion(program); });
  describe(app, program);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return {.exit_code = app.exit(request)};
  } catch (const CLI::ParseError& error) {
    const auto chosen = app.get_subcommands();
    const std::string call =
        program.name + (chosen.empty() ? "" : " " + chosen.front()->get_name());
    print_note(fmt::format("{}: {}. See `{} --help`.", program.name, error.what(), call));
    return {.exit_code = kExitUnusable};
  }
  for (const Command& subcommand : program.subcommands) {
    if (app.got_subcommand(subcommand.name)) return {&subcommand};
  }
  if (program.subcommands.empty()) return {&program};
  print_note(app.help());
  return {.exit_code = kExitUnusable};
}

[[noreturn]] void fail_on_stdout() {
  fail("the output could not be written: {}.", std::generic_category().message(errno));
}

}  // namespace

std::optional<int> parse_command_line(const Command& program, int argc, char** argv) {
  return parse(program, argc, argv).exit_code;
}

int run_command_line(const Command& program, int argc, char** argv) {
  try {
    os::reserve_standard_streams();
    const auto [command, exit_code] = parse(program, argc, argv);
    if (exit_code) return *exit_code;
    const int result = command->run(os::stop_on_interrupt());
    if (std::fflush(stdout) != 0) fail_on_stdout();
    return result;
  } catch (const Cancelled&) {
    print_note(program.name + ": interrupted; no file was left half written.");
    return kExitInterrupted;
  } catch (const std::bad_alloc&) {
    print_note(program.name + ": out of memory. Close other programs, or use fewer threads.");
  } catch (const std::exception& error) {
    print_note(fmt::format("{}: {}", program.name, error.what()));
  }
  return kExitUnusable;
}

void print_result(std::string_view text) {
  if (!text.empty() && std::fwrite(text.data(), 1, text.size(), stdout) != text.size())
    fail_on_stdout();
}

void print_note(std::string_view text) {
  std::fputs((printable_lines(text) + '\n').c_str(), stderr);
}

}  // namespace litelens
