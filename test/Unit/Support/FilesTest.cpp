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

TEST(Files, ADurableWriteClearsUpAfterAKilledOne) {
  TemporaryFolder folder;
  for (const char *name :
       {"file.tmp-1a2b3c", "file.tmp-of-the-user", "other.tmp-1a2b3c"})
    ASSERT_EQ(messageOf(writeFile(folder / name, "half")), "");
  ASSERT_EQ(messageOf(writeFileDurably(folder / "file", "whole",
                                       llvm::sys::fs::owner_read)),
            "");
  EXPECT_EQ(contentsOf(folder / "file"), "whole");
  EXPECT_EQ(*llvm::sys::fs::getPermissions(folder / "file"),
            llvm::sys::fs::owner_read);
  EXPECT_THAT(
      must(listFiles(folder / "")),
      testing::ElementsAre("file", "file.tmp-of-the-user", "other.tmp-1a2b3c"));
}

TEST(Files, RefusesARangePastTheEnd) {
  TemporaryFolder folder;
  ASSERT_EQ(messageOf(writeFile(folder / "data", "0123456789")), "");
  EXPECT_EQ(must(readFileRange(folder / "data", 7, 3))->getBuffer(), "789");
  EXPECT_THAT(messageOf(readFileRange(folder / "data", 7, 4)),
              HasSubstr("is truncated: it has 10 bytes, but 11 are needed"));
}

} // namespace
