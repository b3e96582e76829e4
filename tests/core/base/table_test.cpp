#include <gmock/gmock.h>

#include "core/base/csv_numbers.h"
#include "core/base/csv_reader.h"
#include "core/base/text_file.h"
#include "tests/support/files.h"

namespace litelens::test {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;

std::string decoded(const std::string& file) {
  return std::string(DecodedText(bytes_of(file)).view());
}

// Each as "line: cell/cell".
std::vector<std::string> rows_in(std::string_view text) {
  std::vector<std::string> rows;
  CsvReader reader(text);
  for (CsvRow row; reader.next(row);) {
    rows.push_back(fmt::format("{}: {}", row.line, fmt::join(row.cells, "/")));
  }
  return rows;
}

TEST(TextFile, IsUtf8OrWhatItsMarkSays) {
  for (const std::string& file :
       {"é😀"s, "\xef\xbb\xbfé😀"s, "\xff\xfe\xe9\0\x3d\xd8\0\xde"s,
        "\xfe\xff\0\xe9\xd8\x3d\xde\0"s, "\xff\xfe\0\0\xe9\0\0\0\0\xf6\1\0"s,
        "\0\0\xfe\xff\0\0\0\xe9\0\1\xf6\0"s}) {
    EXPECT_EQ(decoded(file), "é😀");
  }
  EXPECT_EQ(decoded("caf\xe9"), "caf\xe9");
  EXPECT_EQ(decoded("\xff\xfe\0\xdcx\0y"s), "\uFFFDx");
}

TEST(CsvReader, TakesQuotesPaddingAndAnyLineEnd) {
  EXPECT_THAT(rows_in("a, \"b,\"\"c\"\"\" ,,\r\n,,\r\"d\ne\",5\"\n,f"),
              ElementsAre("1: a/b,\"c\"", "3: d\ne/5\"", "5: /f"));
  EXPECT_THAT(error_of([] { rows_in("a\n\"b,c\n"); }), HasSubstr("quote in line 2"));
  EXPECT_THAT(error_of([] { rows_in("1\0,\0"s); }), HasSubstr("without a byte order mark"));
}

TEST(CsvReader, MostLinesDecideTheSeparator) {
  EXPECT_THAT(rows_in("Title, dated\n1,5;2,5"), ElementsAre("1: Title, dated", "2: 1,5/2,5"));
  EXPECT_THAT(rows_in("a,b;c\nd,e\nf,g"), ElementsAre("1: a/b;c", "2: d/e", "3: f/g"));
  EXPECT_THAT(rows_in("sep=,\na;b,c"), ElementsAre("2: a;b/c"));
}

TEST(CsvNumbers, ACellWithTwoReadingsFollowsTheOthers) {
  const auto count_after = [](char separator, std::string_view real, std::string_view count) {
    CsvNumbers numbers(separator);
    numbers.see_real(real);
    numbers.see_count(count);
    return numbers.count("2.000");
  };
  EXPECT_EQ(count_after(';', "0,5", "1"), 2000);
  EXPECT_EQ(count_after(';', "6", "219.184"), 2000);
  EXPECT_EQ(count_after(';', "0.5", "1"), 2);
  EXPECT_EQ(count_after(',', "6", "1"), 2);
  EXPECT_THAT(error_of([&] { count_after(';', "6", "1"); }), HasSubstr("thousands mark"));
  EXPECT_EQ(count_after(';', "1.5e-06", "219.184"), 2000);
}

TEST(CsvNumbers, ThousandsComeInThrees) {
  const CsvNumbers numbers(';');
  for (const char* cell :
       {"1 234,5", "1\u202f234.5", "1'234.5", "1.234,5", "1,234.5", "=\"1234.5\""}) {
    EXPECT_EQ(numbers.real(cell), 1234.5) << cell;
  }
  for (const char* cell : {"12 34", "1.23,4", "1,2,3", "--1", "1-", ""}) {
    EXPECT_EQ(numbers.real(cell), std::nullopt) << cell;
  }
}

}  // namespace
}  // namespace litelens::test
