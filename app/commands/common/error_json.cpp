#include "app/commands/common/error_json.h"

#include <cmath>

namespace litelens {

Json error_json(const ErrorSums& error, double step) {
  return json_object({{"values", error.count},
                      {"exact", error.is_exact()},
                      {"sqnr_db", error.sqnr_db()},
                      {"rmse", error.rmse()},
                      {"rmse_steps", error.rmse_in_steps(step)},
                      {"max_error", error.count == 0 ? std::nan("") : error.max_error},
                      {"cosine", error.cosine()},
                      {"non_finite", error.non_finite}});
}

void add_output_fields(Json& row, const OutputMeaning& meaning, const OutputSums& sums) {
  Json parts = Json::array();
  for (std::size_t part = 0; part < sums.parts.size(); ++part) {
    parts.push_back(json_object({{"axis", meaning.axis},
                                 {"begin", part == 0 ? 0 : meaning.part_ends[part - 1]},
                                 {"end", meaning.part_ends[part]},
                                 {"error", error_json(sums.parts[part])}}));
  }
  add_fields(row, {{"holds_classes", meaning.holds_classes},
                   {"parts", std::move(parts)},
                   {"needs_split", sums.calls_for_split()}});
}

}  // namespace litelens
