#include "server/play/commands/words.h"

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include "server/play/commands/console.h"
#include "server/play/commands/line_splitter.h"

namespace cindertide {
namespace {

using Lines = std::vector<std::string>;
using Words = std::vector<Word>;

Lines lines_of(const std::vector<std::string>& pieces) {
  LineSplitter splitter;
  Lines lines;
  for (std::string_view piece : pieces) {
    while (const auto line = splitter.next(piece)) lines.emplace_back(*line);
  }
  if (const auto last = splitter.finish()) lines.emplace_back(*last);
  return lines;
}

TEST(LineSplitter, ALineEndsAtLfCrlfCrOrTheEnd) {
  EXPECT_EQ(lines_of({"a\nb\r\n\r\nc\rd"}), (Lines{"a", "b", "", "c", "d"}));
  EXPECT_EQ(lines_of({"a\r\n"}), Lines{"a"});
}

TEST(LineSplitter, WhereTheStreamIsCutMakesNoDifference) {
  EXPECT_TRUE(rc::check([] {
    const auto piece = rc::gen::container<std::string>(rc::gen::element('a', '\r', '\n'));
    const auto pieces = *rc::gen::container<Lines>(rc::gen::scale(0.1, piece));
    std::string whole;
    for (const std::string& part : pieces) whole += part;
    RC_ASSERT(lines_of(pieces) == lines_of({whole}));
  }));
}

TEST(LineSplitter, AnOverlongLineIsCutAndTheNextIsWhole) {
  const std::string flood(kMaxLineBytes * 3, 'x');
  EXPECT_EQ(lines_of({flood, flood, "\nnext"}),
            (Lines{flood.substr(0, kMaxLineBytes + 1), "next"}));
}

TEST(Words, SpacesAndCommentsSeparateAndEndThem) {
  EXPECT_EQ(*split_words("\xEF\xBB\xBF \ta\xC2\xA0 b# c 'd"), (Words{{"", "a"}, {"", "b"}}));
  EXPECT_EQ(*split_words("  # caf\xE9"), Words{});
}

TEST(Words, QuotesKeepSpacesHashesAndEquals) {
  EXPECT_EQ(*split_words(R"("a b#1" 'x="y"' dump="c d")"),
            (Words{{"", "a b#1"}, {"", "x=\"y\""}, {"dump", "c d"}}));
}

TEST(Words, APathKeepsItsApostrophesBackslashesAndEquals) {
  EXPECT_EQ(*split_words(R"(o'neil\a.vox /tmp/a=b)"),
            (Words{{"", R"(o'neil\a.vox)"}, {"", "/tmp/a=b"}}));
}

TEST(Words, AnOptionMayHaveSpacesButNeverSwallowsAnother) {
  EXPECT_EQ(*split_words("seed = 5"), (Words{{"seed", "5"}}));
  EXPECT_EQ(*split_words("dump= map=1"), (Words{{"dump", ""}, {"map", "1"}}));
}

TEST(Words, BrokenQuotesAndBinaryAreRefused) {
  using namespace std::string_view_literals;
  EXPECT_THAT(split_words("a \"b c").error().message, testing::HasSubstr("not closed"));
  EXPECT_THAT(split_words("\"b\"c").error().message, testing::HasSubstr("a space must follow"));
  EXPECT_THAT(split_words("a\0b"sv).error().message, testing::HasSubstr("binary"));
}

}  // namespace
}  // namespace cindertide
