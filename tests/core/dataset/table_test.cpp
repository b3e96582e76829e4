#include <gmock/gmock.h>

#include "tests/core/dataset/sample_builder.h"
#include "tests/support/files.h"

namespace litelens::test {
namespace {

using namespace testing;

class Tables : public Test {
 protected:
  Dataset open(const std::string& text, const Shape& shape = {1, 3}, bool skip_bad = false) {
    return Dataset({{"x", Type::Float32, shape}},
                   {.sources = {{folder_.write("a.csv", text)}}, .skip_bad = skip_bad});
  }

  TempDir folder_;
};

TEST_F(Tables, EachRowIsASampleHoweverItWasSaved) {
  std::string wide = "\xff\xfe";
  for (const char letter : std::string("1\t2\t3\r\n4\t-5.5\t6\r\n")) wide += std::string{letter, 0};
  for (const std::string& text : std::vector<std::string>{
           "1,2,3\n4,-5.5,6", "\ufeffa;b;c\r\n1;2;3\r\n;;\r\n4;-5,5;6\r\n", wide,
           "# a b c\n1e0 2e0 3e0\n4e0  -5.5e0 6e0\n", "Measured, 2024\n\nx,y,z\n1,2,3\n4,-5.5,6\n",
           ",0,1,2\n0,1,2,3\n1,4,-5.5,6\n", "id,file,a,b,c,label\n7,p,1,2,3,0\n8,q,4,-5.5,6,1\n"}) {
    const Dataset dataset = open(text);
    ASSERT_EQ(dataset.size(), 2U) << text;
    EXPECT_THAT(stored_values(dataset, 0), ElementsAre(1, 2, 3)) << text;
    EXPECT_THAT(stored_values(dataset, 1), ElementsAre(4, -5.5, 6)) << text;
    EXPECT_EQ(dataset.sample_name(1), "a.csv[1]");
  }
}

TEST_F(Tables, RowsMayMakeOneSampleTogether) {
  EXPECT_THAT(stored_values(open("5,2\n3,4\n5,6\n", {1, 3, 2})), ElementsAre(5, 2, 3, 4, 5, 6));
}

TEST_F(Tables, ALabelColumnIsKeptApart) {
  const Dataset named = open("Class,a,b,c\n7,1,2,3\n9,4,5,6\n");
  ASSERT_THAT(named.label_arrays(), SizeIs(1));
  EXPECT_EQ(named.label_arrays()[0].first, 0U);
  EXPECT_THAT(named.label_arrays()[0].read().numbers, ElementsAre(7, 9));
  EXPECT_THAT(open("1,2,3,cat\n4,5,6,dog\n").label_arrays().at(0).read().texts,
              ElementsAre("cat", "dog"));
  EXPECT_THAT(error_of([&] { open("7,1,2,3\n9,4,5,6\n"); }),
              AllOf(HasSubstr("has 4 numbers"), HasSubstr("names it label")));
}

TEST_F(Tables, ASpoiledFirstSampleIsNeitherAHeadingNorAColumnOfText) {
  for (const std::string first : {"#DIV/0!,2,3", "#N/A,2,3", "about 1,2,3", "n/a,n/a,3"}) {
    const std::string text = "a,b,c\n" + first + "\n4,5,6\n7,8,9\n";
    EXPECT_THAT(error_of([&] { open(text); }), HasSubstr("line 2, column 1 ('a')")) << first;
  }
  EXPECT_EQ(open("a,b,c\ng,g,m/s\n#1,2,3\n4,5,6\n").size(), 1U);
}

TEST_F(Tables, TheOrderOfColumnsIsToldAndAFileWithAnotherIsNamed) {
  EXPECT_THAT(open("id,ax,ay,az\n0,1,2,3\n").description(0), HasSubstr("order 'ax' 'ay' 'az'"));
  const auto warnings_with = [&](const std::string& second) {
    folder_.write("b.csv", second);
    return Dataset({{"x", Type::Float32, {1, 3}}}, {.sources = {{folder_.path()}}}).warnings();
  };
  EXPECT_THAT(warnings_with("ax,ay,az\n4,5,6\n"), IsEmpty());
  EXPECT_THAT(warnings_with("x,y,z\n4,5,6\n"), IsEmpty());
  EXPECT_THAT(warnings_with("ax,az,ay\n4,6,5\n"),
              ElementsAre(HasSubstr("b.csv: it has 'az' where the first CSV file has 'ay'")));
}

TEST_F(Tables, BadRowsAreNamedOrSkipped) {
  const std::string text = "a,b,c\n1,2,3\n4,n/a,6\n7,8\n9,9,9\n";
  EXPECT_THAT(error_of([&] { open(text); }),
              AllOf(HasSubstr("line 3, column 2 ('b'): 'n/a'"), HasSubstr("line 4 has 2 cells")));
  const Dataset rest = open(text, {1, 3}, true);
  ASSERT_EQ(rest.size(), 2U);
  EXPECT_THAT(stored_values(rest, 1), Each(9));
  EXPECT_EQ(rest.origin(1).row, 3U);
  EXPECT_THAT(error_of([&] { sample_of(open("1.234;2;3\n4;5;6\n")); }),
              HasSubstr("thousands mark"));
}

}  // namespace
}  // namespace litelens::test
