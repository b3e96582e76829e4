#pragma once

#include <gmock/gmock.h>

#include <regex>

// On Windows, GoogleTest's own regular expressions know no brackets.
namespace litelens::test {

MATCHER_P(IsLike, pattern, "") {
  return std::regex_match(arg, std::regex(pattern, std::regex::extended));
}

MATCHER_P(HasPartLike, pattern, "") {
  return std::regex_search(arg, std::regex(pattern, std::regex::extended));
}

}  // namespace litelens::test
