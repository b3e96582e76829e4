#pragma once

#include <map>
#include <string>
#include <utility>

#include "core/analysis/targets/verdict.h"
#include "core/model/model.h"

namespace litelens {

// The converter gives all operators of one kind the highest version that any of them needs, so one
// int64 MUL can get every float MUL refused.
class SharedVersions {
 public:
  explicit SharedVersions(const Model& model);

  // Makes a warning about this operator's version name the operator that raised it, if that shows.
  void explain(int subgraph, int op, TargetWarning& warning) const;

 private:
  struct Demand {
    int level = 0;     // 0 for plain float32; higher for what takes a newer version.
    std::string what;  // "int64"
    Place place;
  };
  struct Kind {
    Demand highest;
    int lowest_level = 0;
  };
  Demand demand_of(int subgraph, int op) const;

  const Model& model_;
  std::map<std::pair<Op, int>, Kind> kinds_;  // By code and version.
};

}  // namespace litelens
