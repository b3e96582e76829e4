#pragma once

#include <gtest/gtest.h>
#include <hwy/targets.h>

namespace litelens::test {

// Calls `test` once for each instruction set that this CPU has.
template <typename Test>
void on_every_instruction_set(const Test& test) {
  // Lower bits stand for better sets, so each round takes the best one away.
  for (auto sets = hwy::SupportedTargets(); sets != 0; sets &= sets - 1) {
    SCOPED_TRACE(hwy::TargetName(sets & -sets));
    hwy::SetSupportedTargetsForTest(sets);
    test();
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace litelens::test
