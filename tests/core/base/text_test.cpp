#include "core/base/text.h"

#include <gmock/gmock.h>

namespace litelens {
namespace {

TEST(Text, NumbersAreGroupedAndScaled) {
  EXPECT_EQ(with_commas(999), "999");
  EXPECT_EQ(with_commas(5'368'774'656), "5,368,774,656");
  EXPECT_EQ(counted(1, "byte"), "1 byte");
  EXPECT_EQ(counted(1200, "byte"), "1,200 bytes");
  EXPECT_EQ(human_bytes(1536), "1.5 KiB");
  EXPECT_EQ(human_bytes(1024 * 1024 - 1), "1.0 MiB");
  EXPECT_EQ(human_count(217'000'000), "217 M");
  EXPECT_EQ(human_count(999'999), "1 M");
}

TEST(Text, EscapeCodesAndBrokenBytesCannotReachATerminal) {
  EXPECT_EQ(printable("a\x1b[2J\n"), "a\\x1b[2J\\x0a");
  EXPECT_EQ(printable("caf\xc3\xa9 \xc3 \xed\xa0\x80"), "café \\xc3 \\xed\\xa0\\x80");
  EXPECT_EQ(printable("\xc2\x9b"), "\\u009b");
  EXPECT_EQ(printable_lines("a\nb\r"), "a\nb\\x0d");
}

TEST(Text, WidthIsCountedInTerminalColumns) {
  EXPECT_EQ(display_width("1×3"), 3);
  EXPECT_EQ(display_width("日本"), 4);
  EXPECT_EQ(display_width("e\u0301"), 1);
}

TEST(Text, IsNeverCutInsideACharacter) {
  EXPECT_EQ(first_characters("é日x", 2), "é日");
  EXPECT_EQ(last_characters_within("é日x", 3), "x");
  EXPECT_EQ(valid_utf8_bytes("é\xc0\x80"), 2);
}

TEST(Text, FormulaStaysTextInASpreadsheet) {
  EXPECT_EQ(spreadsheet_cell("=1+1"), "'=1+1");
  EXPECT_EQ(spreadsheet_cell(" @x"), "' @x");
  EXPECT_EQ(spreadsheet_cell("a,\"b\""), "\"a,\"\"b\"\"\"");
  EXPECT_EQ(spreadsheet_cell("conv/relu"), "conv/relu");
}

}  // namespace
}  // namespace litelens
