#pragma once

#include <string>

#include "app/command_line.h"

// Made from the same data as --help, so that they cannot fall behind it.
namespace litelens {

// "FILE", or the choices as "warning|error".
std::string value_label(const Command::Argument& argument);

std::string man_page(const Command& program, std::string_view version);

// For bash, and for zsh after `autoload bashcompinit && bashcompinit`.
std::string bash_completion(const Command& program);

}  // namespace litelens
