#pragma once

#include "core/edit/edit.h"

namespace litelens {

// How it was verified, and the GPU's verdict.
std::string edit_headline(const EditResult& result);

// In plain words, a printable line each.
std::vector<std::string> edit_report(const EditResult& result);

}  // namespace litelens
