#include "app/reference_pages.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace litelens {
namespace {

std::string roff(std::string_view text) {
  std::string out;
  for (const char c : text) {
    if ((out.empty() || out.back() == '\n') && (c == '.' || c == '\'')) out += "\\&";
    out += c == '\\' ? "\\e" : c == '-' ? "\\-" : std::string(1, c);
  }
  return out;
}

bool is_option(const Command::Argument& argument) { return argument.name.starts_with('-'); }

std::string spellings(const Command::Argument& argument, const char* separator) {
  std::string out;
  for (const char c : argument.name) out += c == ',' ? separator : std::string(1, c);
  return out;
}

std::string man_synopsis(const std::string& call, const Command& command) {
  std::string text = fmt::format("\\fB{}\\fR", roff(call));
  if (!command.subcommands.empty()) text += " \\fICOMMAND\\fR";
  for (const Command::Argument& argument : command.arguments) {
    if (is_option(argument)) continue;
    text += argument.required ? " \\fI" + roff(argument.name) + "\\fR"
                              : " [\\fI" + roff(argument.name) + "\\fR]";
  }
  return text + " [\\fIOPTIONS\\fR]\n";
}

std::string man_arguments(const Command& command) {
  std::string text;
  for (const Command::Argument& argument : command.arguments) {
    text += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n", roff(spellings(argument, ", ")),
                        roff(value_label(argument)), roff(argument.help));
  }
  if (!command.footer.empty()) text += fmt::format(".PP\n.nf\n{}\n.fi\n", roff(command.footer));
  return text;
}

// The `case` branches for one command, matched against "command,previous word,current word".
std::string completion_cases(const std::string& pattern, const Command& command) {
  std::string cases;
  std::string options = "--help";
  for (const Command::Argument& argument : command.arguments) {
    if (!is_option(argument)) continue;
    options += " " + spellings(argument, " ");
    if (argument.choices.empty()) continue;
    cases += fmt::format("    {},{},*) words='{}' ;;\n", pattern,
                         argument.name.substr(argument.name.rfind(',') + 1),
                         fmt::join(argument.choices, " "));
  }
  return cases + fmt::format("    {},*,-*) words='{}' ;;\n", pattern, options);
}

}  // namespace

std::string value_label(const Command::Argument& argument) {
  return argument.value_name.empty() ? fmt::to_string(fmt::join(argument.choices, "|"))
                                     : argument.value_name;
}

std::string man_page(const Command& program, std::string_view version) {
  std::string text = fmt::format(
      ".TH {0} 1 \"\" \"LiteLens {1}\" \"User Commands\"\n.SH NAME\n{0} \\- {2}\n.SH SYNOPSIS\n{3}"
      ".SH OPTIONS\n.TP\n\\fB\\-\\-help\\fR, \\fB\\-\\-version\\fR\nPrint that and exit.\n{4}",
      roff(program.name), version, roff(program.summary), man_synopsis(program.name, program),
      man_arguments(program));
  if (!program.subcommands.empty()) text += ".SH COMMANDS\n";
  for (const Command& command : program.subcommands) {
    text += fmt::format(".SS {}\n{}.PP\n{}\n{}", roff(command.name),
                        man_synopsis(program.name + " " + command.name, command),
                        roff(command.summary), man_arguments(command));
  }
  return text +
         ".SH EXIT STATUS\n0 on success, 1 when checks found something, 2 for a wrong call or "
         "unusable input, and 130 after an interrupt.\n.SH SEE ALSO\n"
         ".BR litelens (1),\n.BR litelens\\-cli (1),\n.BR tflite\\-profiler (1),\n"
         "and the manual in \\fIshare/doc/litelens\\fR.\n";
}

std::string bash_completion(const Command& program) {
  std::string cases;
  std::string names;
  for (const Command& command : program.subcommands) {
    cases += completion_cases(command.name, command);
    names += command.name + " ";
  }
  cases +=
      program.subcommands.empty()
          ? completion_cases("*", program)
          : fmt::format("    *) ((COMP_CWORD == 1)) && words='{}--help --version' ;;\n", names);
  std::string function = "_" + program.name;
  std::ranges::replace(function, '-', '_');
  return fmt::format(
      "{0}() {{\n  local words=\n  case \"${{COMP_WORDS[1]}},$3,$2\" in\n{1}  esac\n"
      "  COMPREPLY=($(compgen -W \"$words\" -- \"$2\"))\n}}\ncomplete -o default -F {0} {2}\n",
      function, cases, program.name);
}

}  // namespace litelens
