#pragma once

#include <Qt>
#include <string>
#include <string_view>
#include <vector>

#include "core/model/numbering.h"

// Sorting and filtering on copies of a table's cells, so that any thread can do it.
namespace litelens::ui {

// One column's cells by item, as numbers or as texts.
struct SortKeys {
  std::vector<double> numbers;
  std::vector<std::string> texts;

  std::size_t size() const { return numbers.size() + texts.size(); }
};

// NaN comes last either way, and "conv2" before "conv10".
std::vector<int> sorted_items(SortKeys keys, Qt::SortOrder order);

// Lower case, with "×" as the "x" that people type.
std::string searchable(std::string_view text);

// `texts` are searchable, and by item.
std::vector<int> filtered_items(std::vector<int> items, const std::vector<std::string>& texts,
                                std::string_view filter, TypedNumber::Of kind);

}  // namespace litelens::ui
