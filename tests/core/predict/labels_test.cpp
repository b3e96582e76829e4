#include <gmock/gmock.h>

#include "core/predict/class_names.h"
#include "tests/support/files.h"

namespace litelens::test {
namespace {

using namespace testing;

Labels labels_in(const std::string& name, std::string_view content) {
  const TempDir folder;
  return read_label_file(folder.write(name, content));
}

TEST(LabelFiles, GiveTheSameLabelsHoweverTheyWereSaved) {
  using namespace std::string_view_literals;
  for (const std::string_view text : {"cat\nbig dog\n"sv, "cat\r\nbig dog"sv,
                                      "\xef\xbb\xbf"
                                      "cat\nbig dog\n\n\n"sv,
                                      "0 cat\n1 big dog\n"sv, "1:big dog\n0:cat\n"sv,
                                      "\xff\xfe"
                                      "c\0a\0t\0\n\0b\0i\0g\0 \0d\0o\0g\0"sv}) {
    EXPECT_THAT(labels_in("labels.txt", text), ElementsAre("cat", "big dog")) << text;
  }
  EXPECT_THAT(
      labels_in("map.csv", "Classes\nindex,mid,display_name\n0,/m/1,cat\n1,/m/2,\"dog, big\"\n"),
      ElementsAre("cat", "dog, big"));
}

TEST(LabelFiles, KeepTheirGapsAndLabelsThatAreNumbers) {
  EXPECT_THAT(labels_in("coco.txt", "0  person\n2  car\n"), ElementsAre("person", "", "car"));
  EXPECT_THAT(labels_in("gap.txt", "a\n\nb\n"), ElementsAre("a", "", "b"));
  EXPECT_THAT(labels_in("digits.txt", "7\n3\n"), ElementsAre("7", "3"));
  EXPECT_THAT(labels_in("signs.txt", "20 km/h\nstop\n"), ElementsAre("20 km/h", "stop"));
}

TEST(LabelFiles, ThatCannotBeUsedAreNamedWithTheCause) {
  EXPECT_THAT(error_of([] { labels_in("a.txt", ""); }), HasSubstr("it holds no labels"));
  EXPECT_THAT(error_of([] { labels_in("a.csv", "id,name\n0,\n1,\n"); }), HasSubstr("no labels"));
  EXPECT_THAT(error_of([] { labels_in("a.txt", "\n\n"); }), HasSubstr("a.txt: it holds no labels"));
  EXPECT_THAT(error_of([] { labels_in("b.txt", "0 a\n0 b\n"); }), HasSubstr("class 0 twice"));
  EXPECT_THAT(error_of([] { labels_in("c.txt", "99999999999 a\n"); }), HasSubstr("limit"));
  EXPECT_THAT(error_of([] { labels_in("d.json", "[\"a\"]"); }), HasSubstr(".json files"));
}

TEST(ClassNames, AreFoundByLabelSynonymIdOrNumberButNeverByGuess) {
  const ClassNames names({"n01440764 tench, Tinca tinca", "crane", "Hot Dog", "crane", "0"}, 5);
  EXPECT_EQ(names.find("n01440764"), 0U);
  EXPECT_EQ(names.find("tinca_tinca"), 0U);
  EXPECT_EQ(names.find("hot_dog"), 2U);
  EXPECT_EQ(names.find("3"), 3U);
  EXPECT_EQ(names.find("0"), 4U);
  EXPECT_EQ(names.find("crane"), std::nullopt);
  EXPECT_EQ(names.find("5"), std::nullopt);
}

}  // namespace
}  // namespace litelens::test
