#include "core/model/numbering.h"

#include <gmock/gmock.h>

namespace litelens {
namespace {

TEST(Numbering, WhatIsWrittenIsReadBackAsItsOwnKindOnly) {
  using enum TypedNumber::Of;
  const TypedNumber node = marked_number(node_number(17)).value();
  EXPECT_TRUE(node.index == 17 && node.fits(Node) && !node.fits(Tensor));
  const TypedNumber tensor = marked_number(tensor_number(17)).value();
  EXPECT_TRUE(tensor.index == 17 && tensor.fits(Tensor) && !tensor.fits(Node));
  EXPECT_EQ(typed_tensor_number(node_number(17)), std::nullopt);
}

TEST(Numbering, NamesAndBareNumbersAreNotMarked) {
  for (const char* text : {"", "17", "node", "t", "t-1", "t1x", "conv1", "#99999999999"}) {
    EXPECT_FALSE(marked_number(text)) << text;
  }
}

TEST(Numbering, OnlyANounAndItsNumberBecomeOneWord) {
  EXPECT_EQ(with_numbers_joined("int8 Node  17 tensor T3"), "int8 Node17 tensorT3");
  EXPECT_EQ(with_numbers_joined("tensor 1x28 node conv t 3"), "tensor 1x28 node conv t 3");
}

}  // namespace
}  // namespace litelens
