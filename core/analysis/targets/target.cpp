#include "core/analysis/targets/target.h"

#include <algorithm>

#include "core/analysis/targets/gpu/gpu.h"
#include "core/analysis/targets/micro/micro.h"
#include "core/analysis/targets/mldrift/mldrift.h"

namespace litelens {

std::span<const Target* const> all_targets() {
  static const auto targets =
      std::to_array<const Target*>({&gpu_target(), &mldrift_target(), &micro_target()});
  return targets;
}

const Target* find_target(std::string_view id) {
  const auto found = std::ranges::find(all_targets(), id, &Target::id);
  return found != all_targets().end() ? *found : nullptr;
}

}  // namespace litelens
