#include "TestSupport.h"

using namespace aoe;
using namespace aoe::test;

namespace {

TEST(Files, WritesThroughALink) {
  TemporaryFolder folder;
  ASSERT_EQ(messageOf(writeFile(folder / "real", "old")), "");
  ASSERT_FALSE(llvm::sys::fs::create_link(folder / "real", folder / "link"));
  ASSERT_EQ(messageOf(writeFile(folder / "link", "new")), "");
  EXPECT_EQ(contentsOf(folder / "real"), "new");
}

TEST(Files, RefusesARangePastTheEnd) {
  TemporaryFolder folder;
  ASSERT_EQ(messageOf(writeFile(folder / "data", "0123456789")), "");
  EXPECT_EQ(must(readFileRange(folder / "data", 7, 3))->getBuffer(), "789");
  EXPECT_THAT(messageOf(readFileRange(folder / "data", 7, 4)),
              HasSubstr("is truncated: it has 10 bytes, but 11 are needed"));
}

} // namespace
