#pragma once

#include <span>

#include "core/analysis/help/operator_help.h"
#include "core/analysis/help/texts/texts.h"

// The parts of operator_help(). Internal to this folder.
namespace litelens {

// Empty if no row fits.
std::string_view meaning_of_term(std::span<const help_texts::Term> terms, std::string_view op,
                                 std::string_view name);

std::vector<PortHelp> ports_help(const Operator& op, bool of_results);
std::string quantization_help(const Operator& op);
std::vector<TargetHelp> targets_help(const Operator& op);

}  // namespace litelens
