#include <cfloat>

#include "core/profile/profile_csv.h"
#include "tests/core/profile/profile_fixture.h"

namespace litelens::test {
namespace {

using namespace testing;

TEST(ProfileImport, ReadsTheFormatOfTheFirstRelease) {
  const Profile read =
      parse_profile_csv("2,-3.40282347e+38,1.234,18446744073709551614,1,\n7,0,0,5,0,\n", "p.csv");
  ASSERT_EQ(read.tensors.size(), 2U);
  EXPECT_EQ(static_cast<float>(read.tensors[0].min), -FLT_MAX);
  EXPECT_EQ(read.tensors[0].max, 1.234);
  EXPECT_THAT(read.tensors[0].counts.values(), ElementsAre(UINT64_MAX - 1, 1));
  EXPECT_EQ(read.tensors[1].tensor, 7);
  EXPECT_EQ(read.tensors[1].total, 5U);
  EXPECT_THAT(read.warnings, IsEmpty());
}

TEST(ProfileImport, CountsWithThousandsMarksAreWholeNumbers) {
  for (const char* text : {"0;0;6;2.000;219.184", "0;0;6;2,000;219,184", "0;0;6,5;2.000;219184"}) {
    EXPECT_THAT(parse_profile_csv(text, "p.csv").tensors.at(0).counts.values(),
                ElementsAre(2000, 219'184));
  }
}

TEST(ProfileImport, ReadsWhatSpreadsheetsSave) {
  const std::string plain = "0,-1.5,2.25,1200,0,\n3,0,1e-05,7,8,\n";
  std::string utf16 = "\xff\xfe";
  for (const char letter : plain) utf16 += std::string{letter, 0};
  for (const std::string& text : std::vector<std::string>{
           "\ufeff0,-1.5,2.25,1200,0\r\n3,0,1E-05,7,8\r\n", "0;-1.5;2.25;1200;0\r3;0;0.00001;7;8",
           "```csv\n0;-1.5;2,25;1200;0\n3;0;1e-05;7;8\n```\n",
           "sep=;\n0;-1,5;2,25;1.200;0;\n3;0;1,00E-05;7;8;\n",
           "0,\"-1,5\",\"2,25\",1200,0\n3,0,\"0,00001\",7,8\n",
           "\"0\",\"-1.5\",\"2.25\",\"1,200\",\"0\",,\n,,,\n\"3\",\"0\",\"1e-05\",\"7\",\"8\",,\n",
           "Profile\n\nindex\tmin\tmax\ta\tb\n3\t0\t1e-05\t7.0\t8\n 0 \t\u22121.5\t2.25\t1200\t0\n",
           utf16}) {
    EXPECT_EQ(profile_csv(parse_profile_csv(text, "p.csv")), plain) << text;
  }
}

TEST(ProfileImport, NamesTheLineAndTheCellThatItCannotRead) {
  const std::pair<const char*, const char*> cases[] = {
      {"", "not a profile"},
      {"index,name,type,count,min\n0,x,float32,4,1\n", "line 2: the minimum is 'x'"},
      {"0,0,1,2,3\n1,0,1,2\n", "line 2: it has 1 counts"},
      {"0,0,1,2,-3\n", "count 2 is '-3'"},
      {"0,0,1,2.5,3\n", "count 1 is '2.5'"},
      {"0,0,1,,3\n", "count 1 is ''"},
      {"0,nan,1,2,3\n", "the minimum is 'nan'"},
      {"0,2,1,2,3\n", "above the maximum"},
      {"0,0,1,18446744073709551615,1\n", "count 2"},
      {"0,0,1,2\n0,0,1,2\n", "two rows"},
      {"0;0;773.042.107;2\n", "thousands mark"},
      {"0;0.5;1,5;2\n1;0;1.234;2\n", "line 2: in '1.234'"},
      {"0;0;6;2.000;3\n", "line 1: in '2.000'"},
      {"PK\3\4", "save it as CSV"}};
  for (const auto& [text, message] : cases) {
    const std::string_view content = text;
    EXPECT_THAT(error_of([&] { parse_profile_csv(content, "p.csv"); }),
                AllOf(HasSubstr("p.csv"), HasSubstr(message)));
  }
}

TEST(ProfileImport, WarnsWhereItDoesNotFitTheModel) {
  ModelBuilder builder;
  const int x = builder.input("x", Type::Float32, {2});
  const int weight = builder.constant<float>("w", Type::Float32, {1}, {1});
  builder.op(Op::ADD, {x, weight}, {builder.tensor("y", Type::Float32, {2})});
  const ModelPtr model = builder.build();
  const TempDir folder;
  const auto imported = [&](const std::string& text) {
    return import_profile(folder.write("p.csv", text), *model);
  };
  EXPECT_THAT(imported("0,0,1,4,\n2,0,1,4,\n").warnings, IsEmpty());
  EXPECT_THAT(imported("0,0,1,4,\n2,0,1,6,\n").warnings,
              ElementsAre(HasSubstr("totals do not fit")));
  const Profile other = imported("0,0,1,4,\n1,0,1,4,\n9,0,1,4,\n");
  EXPECT_THAT(other.warnings, ElementsAre(HasSubstr("(9)"), HasSubstr("(1)"),
                                          HasSubstr("no row for 1 tensor (2)")));
  EXPECT_EQ(other.find(9), nullptr);
  EXPECT_THAT(error_of([&] { imported("9,0,1,4,\n"); }), HasSubstr("another model"));
}

}  // namespace
}  // namespace litelens::test
