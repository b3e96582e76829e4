#include "core/model/shared.h"

#include <gmock/gmock.h>

#include <vector>

namespace litelens::test {
namespace {

using testing::ElementsAre;

TEST(Shared, ReadsAsAnEmptyValueUntilItHasOne) {
  Shared<std::vector<int>> list;
  EXPECT_FALSE(list.has_value());
  EXPECT_TRUE(list.empty());
  list.edit().push_back(7);
  EXPECT_THAT(*list, ElementsAre(7));
  EXPECT_TRUE(Shared<std::vector<int>>().empty());
}

TEST(Shared, ACopySharesTheValueUntilItIsEdited) {
  const Shared<std::vector<int>> original(std::vector{1, 2});
  Shared<std::vector<int>> copy = original;
  EXPECT_EQ(&*copy, &*original);
  copy.edit().push_back(3);
  EXPECT_THAT(*copy, ElementsAre(1, 2, 3));
  EXPECT_THAT(*original, ElementsAre(1, 2));
}

}  // namespace
}  // namespace litelens::test
