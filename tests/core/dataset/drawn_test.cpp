#include <gmock/gmock.h>

#include "tests/core/dataset/sample_builder.h"
#include "tests/support/files.h"

namespace litelens::test {
namespace {

using testing::HasSubstr;

InputSpec picture_input() { return {.name = "image", .shape = {1, 48, 48, 1}}; }

TEST(DrawnPictures, AreTheSameOnEveryReadAndDifferFromEachOther) {
  const Dataset dataset =
      dataset_at(picture_input(), {source_path("resources/sample/pictures.drawn")});
  EXPECT_GE(dataset.size(), 5000U);
  EXPECT_EQ(dataset.sample_name(4998), "4998_triangle");
  EXPECT_EQ(stored_values(dataset, 7), stored_values(dataset, 7));
  EXPECT_NE(stored_values(dataset, 7), stored_values(dataset, 11));
  EXPECT_THAT(stored_values(dataset, 7),
              testing::Each(testing::AllOf(testing::Ge(0), testing::Le(1))));
}

TEST(DrawnPictures, OtherLinesAndOtherModelsAreRefused) {
  const TempDir folder;
  for (const char* line : {"", "format 2, shapes: 5", "format 1, shapes: 0", "format 1, shapes: 5x",
                           "format 1, shapes: 1000001"}) {
    EXPECT_THAT(error_of([&] { dataset_at(picture_input(), {folder.write("a.drawn", line)}); }),
                HasSubstr("from 1 to 1,000,000"))
        << line;
  }
  const auto path = folder.write("a.drawn", "format 1, shapes: 5\r\n");
  EXPECT_EQ(dataset_at(picture_input(), {path}).size(), 5U);
  EXPECT_THAT(error_of([&] { dataset_at({.shape = {1, 3}}, {path}); }),
              HasSubstr("for the sample model"));
}

}  // namespace
}  // namespace litelens::test
