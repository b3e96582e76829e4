#pragma once

#include <algorithm>
#include <string_view>

namespace litelens {

// Removes and returns the text before the first separator. The table of operators lists names so.
inline std::string_view take_word(std::string_view& words, char separator) {
  const std::string_view word = words.substr(0, words.find(separator));
  words.remove_prefix(std::min(words.size(), word.size() + 1));
  return word;
}

}  // namespace litelens
