#include "ui/tables/row_order.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <sstream>

#include "core/base/text.h"

namespace litelens::ui {
namespace {

// Each run of digits gets its length in front, so that "conv2" sorts before "conv10".
std::string natural_key(std::string_view text) {
  const std::string lower = ascii_lower(text);
  std::string key;
  for (std::size_t at = 0; at < lower.size();) {
    const std::size_t end = std::min(lower.find_first_not_of("0123456789", at), lower.size());
    if (end > at) key.append({'0', static_cast<char>(std::min<std::size_t>(end - at, 100))});
    const std::size_t length = std::max<std::size_t>(end - at, 1);
    key.append(lower, at, length);
    at += length;
  }
  return key;
}

template <typename Key>
void sort_by_keys(std::vector<int>& items, const std::vector<Key>& keys, Qt::SortOrder order) {
  std::ranges::stable_sort(items, [&](int a, int b) {
    return order == Qt::AscendingOrder ? keys[a] < keys[b] : keys[b] < keys[a];
  });
}

}  // namespace

std::vector<int> sorted_items(SortKeys keys, Qt::SortOrder order) {
  std::vector<int> items(keys.size());
  std::iota(items.begin(), items.end(), 0);
  if (!keys.texts.empty()) {
    for (std::string& text : keys.texts) text = natural_key(text);
    sort_by_keys(items, keys.texts, order);
    return items;
  }
  for (double& number : keys.numbers) {
    if (std::isnan(number)) number = order == Qt::AscendingOrder ? INFINITY : -INFINITY;
  }
  if (order != Qt::AscendingOrder || !std::ranges::is_sorted(keys.numbers)) {
    sort_by_keys(items, keys.numbers, order);
  }
  return items;
}

std::string searchable(std::string_view text) {
  std::string lower = ascii_lower(text);
  if (lower.find("×") == std::string::npos) return lower;
  std::string plain;
  for (std::string_view rest = lower; !rest.empty();) {
    const bool times = rest.starts_with("×");
    plain += times ? 'x' : rest.front();
    rest.remove_prefix(times ? 2 : 1);
  }
  return plain;
}

std::vector<int> filtered_items(std::vector<int> items, const std::vector<std::string>& texts,
                                std::string_view filter, TypedNumber::Of kind) {
  std::istringstream words(with_numbers_joined(filter));
  for (std::string word; words >> word;) {
    const auto marked = marked_number(word);
    const int wanted = marked && marked->fits(kind) ? marked->index : -1;
    const bool number_only = wanted >= 0 && word.find('#') != std::string::npos;
    const std::string part = searchable(word);
    std::erase_if(items, [&](int item) {
      return item != wanted && (number_only || texts[item].find(part) == std::string::npos);
    });
  }
  return items;
}

}  // namespace litelens::ui
