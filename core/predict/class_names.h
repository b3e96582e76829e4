#pragma once

#include <map>

#include "core/predict/labels.h"

namespace litelens {

// Finds a class by a folder's name or a table's cell.
class ClassNames {
 public:
  ClassNames(const Labels& labels, std::size_t classes);

  // By a whole label; or by one of its comma-separated synonyms or its leading WordNet id; or else
  // by number. Case, and underscores for spaces, make no difference. Nothing if several fit.
  std::optional<std::size_t> find(std::string_view name) const;

 private:
  using Index = std::map<std::string, std::optional<std::size_t>>;

  Index by_label_;
  Index by_part_;
  std::size_t classes_;
};

}  // namespace litelens
