#include "TestSupport.h"

#include "aoe/Target/Ascend/RuntimeKb.h"

using namespace aoe;
using namespace aoe::npu;
using namespace aoe::test;

namespace {

std::string recordOf(int64_t m, int64_t cores = 1) {
  return formatRuntimeKbRecord({.m = m, .n = 32, .k = 64},
                               {.usedCoreNum = cores});
}

TEST(RuntimeKb, HashesAsCannDoes) {
  EXPECT_EQ(getRuntimeKbId({.m = 8192, .n = 6272, .k = 5120}), 1836242645U);
}

TEST(RuntimeKb, ShapesThatRoundAlikeShareAnId) {
  auto idOf = [](int64_t m) {
    return getRuntimeKbId({.m = m, .n = 32, .k = 64});
  };
  EXPECT_EQ(idOf(17), idOf(31));
  EXPECT_NE(idOf(31), idOf(32));
}

TEST(RuntimeKb, AddsWithoutChangingWhatIsThere) {
  TemporaryFolder folder;
  std::string theirs = "{ \"id\": 5, \"future\": true }\r\n" + recordOf(16, 9);
  ASSERT_EQ(messageOf(writeFile(folder / "kb.json", theirs)), "");
  for (int run = 0; run < 2; ++run) {
    EXPECT_THAT(must(mergeIntoRuntimeKb(folder / "kb.json",
                                        {recordOf(16), recordOf(32)})),
                testing::ElementsAre(false, true));
    EXPECT_EQ(contentsOf(folder / "kb.json"),
              theirs + "\n" + recordOf(32) + "\n");
  }
}

TEST(RuntimeKb, LeavesADamagedFileAlone) {
  TemporaryFolder folder;
  ASSERT_EQ(messageOf(writeFile(folder / "kb.json", "{\"id\": 5,")), "");
  EXPECT_THAT(messageOf(mergeIntoRuntimeKb(folder / "kb.json", {recordOf(16)})),
              HasSubstr("kb.json' has a line that is not a JSON record"));
  EXPECT_EQ(contentsOf(folder / "kb.json"), "{\"id\": 5,");
}

} // namespace
