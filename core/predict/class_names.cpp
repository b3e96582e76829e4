#include "core/predict/class_names.h"

#include <algorithm>

#include "core/base/text.h"

namespace litelens {
namespace {

std::string class_key(std::string_view name) {
  std::string key = ascii_lower(name);
  std::ranges::replace(key, '_', ' ');
  key.erase(0, key.find_first_not_of(' '));
  key.erase(key.find_last_not_of(' ') + 1);
  return key;
}

// As in "n01440764 tench".
constexpr std::size_t kWordNetIdLength = 9;

bool starts_with_wordnet_id(std::string_view label) {
  return label.find(' ') == kWordNetIdLength && label[0] == 'n' &&
         class_number(label.substr(1, kWordNetIdLength - 1));
}

}  // namespace

ClassNames::ClassNames(const Labels& labels, std::size_t classes) : classes_(classes) {
  for (std::size_t index = 0; index < labels.size(); ++index) {
    const auto add = [index](Index& names, std::string_view name) {
      const auto [entry, is_new] = names.emplace(class_key(name), index);
      if (entry->second != index) entry->second.reset();
    };
    std::string_view rest = labels[index];
    add(by_label_, rest);
    if (starts_with_wordnet_id(rest)) {
      add(by_part_, rest.substr(0, kWordNetIdLength));
      rest.remove_prefix(kWordNetIdLength);
    }
    while (!rest.empty()) {
      const std::string_view synonym = rest.substr(0, rest.find(','));
      add(by_part_, synonym);
      rest.remove_prefix(std::min(rest.size(), synonym.size() + 1));
    }
  }
}

std::optional<std::size_t> ClassNames::find(std::string_view name) const {
  const std::string key = class_key(name);
  if (key.empty()) return std::nullopt;
  for (const Index* names : {&by_label_, &by_part_}) {
    if (const auto entry = names->find(key); entry != names->end()) return entry->second;
  }
  const auto number = class_number(key);
  return number && *number < classes_ ? number : std::nullopt;
}

}  // namespace litelens
