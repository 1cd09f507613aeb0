#include "server/base/text.h"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <array>

namespace cindertide {
namespace {

TEST(Text, IntegersAreReadToTheirLimitsAndNoFurther) {
  EXPECT_EQ(parse_integer("+007"), 7);
  EXPECT_EQ(parse_integer("0xC0FFEE42"), 0xC0FFEE42);
  EXPECT_EQ(parse_integer("-9223372036854775808"), INT64_MIN);
  for (const char* text : {"9223372036854775808", "", "-", "--1", "+-1", "1x", "0x", "1 "}) {
    EXPECT_EQ(parse_integer(text), std::nullopt) << text;
  }
}

TEST(Text, NumbersMustBeFinite) {
  EXPECT_EQ(parse_number("-.5"), -0.5);
  for (const char* text : {"nan", "inf", "-Infinity", "1e999", "1,5", "--1"}) {
    EXPECT_EQ(parse_number(text), std::nullopt) << text;
  }
}

TEST(Text, AFormattedNumberReadsBackTheSame) {
  EXPECT_TRUE(
      rc::check([](double value) { RC_ASSERT(parse_number(format_number(value)) == value); }));
}

TEST(Text, ControlsAndInvalidBytesAreShownAsEscapes) {
  EXPECT_EQ(printable("caf\xC3\xA9\x1B[2J\n"), "caf\xC3\xA9\\x1b[2J\\x0a");
  EXPECT_EQ(printable("fill\u200B"), "fill\\xe2\\x80\\x8b");
  EXPECT_EQ(printable("a\u200Cb \u06CC\u200C\u0631"), "a\\xe2\\x80\\x8cb \u06CC\u200C\u0631");
  EXPECT_EQ(printable("\xC0\xAF\xED\xA0\x80\xC2\x9B"), "\\xc0\\xaf\\xed\\xa0\\x80\\xc2\\x9b");
}

TEST(Text, ASuggestionIsTheNearestWordOrElseTheChoices) {
  constexpr std::array<std::string_view, 2> kWords{"stone", "water"};
  EXPECT_EQ(suggestion("Wtaer", kWords), "; did you mean 'water'?");
  EXPECT_EQ(suggestion("cheese", kWords), "; the choices are stone, water");
}

}  // namespace
}  // namespace cindertide
