#include "TestSupport.h"

#include "aoe/Target/Ascend/BankFolder.h"
#include "aoe/Target/Ascend/Cube.h"
#include "aoe/Target/Ascend/RuntimeKb.h"

#include "llvm/Support/Path.h"

using namespace aoe;
using namespace aoe::npu;
using namespace aoe::test;

namespace {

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

TEST(RuntimeKb, KeysOfOurBankNameTheirProduct) {
  CubeProblem problem{17, 33, 65, 2, true, false, true, true};
  auto parsed = parseMatMulKey(formatMatMulKey("Chip", problem));
  ASSERT_TRUE(parsed);
  EXPECT_EQ(std::tuple(parsed->first, parsed->second.m, parsed->second.n,
                       parsed->second.k),
            std::tuple("Chip", 17, 33, 65));
  EXPECT_FALSE(parseMatMulKey("v1; Chip; MatMul(2x3xf16, 4x5xf16) ND "
                              "transpose_a=0 transpose_b=0 bias=0"));
}

class Export : public testing::Test {
protected:
  Offer offer(int64_t cores, bool isMeasured) const {
    CubeTiling tiling = getDefaultTiling(chip, problem);
    tiling.usedCoreNum = cores;
    return {problem, tiling, isMeasured};
  }
  Expected<std::vector<std::string>> send(llvm::ArrayRef<Offer> offers) const {
    return exportTilings(chip, offers, {folder / "", folder / ""});
  }
  std::string lineOf(const Offer &sent) const {
    return formatRuntimeKbRecord(problem, *sent.tiling) + "\n";
  }

  const Chip &chip = *findChip("Ascend910B3");
  CubeProblem problem{1024, 1024, 1024};
  TemporaryFolder folder;
  std::string file = getRuntimeKbPath(folder / "", getRuntimeKbName(chip));
};

TEST_F(Export, ANewerRecordReplacesOursButAPredictionNoMeasurement) {
  for (auto [sent, held] : {std::pair(offer(1, false), 1),
                            {offer(2, false), 2},
                            {offer(3, true), 3},
                            {offer(4, false), 3}}) {
    EXPECT_EQ(must(send(sent)).front().empty(),
              sent.tiling->usedCoreNum == held);
    EXPECT_EQ(contentsOf(file), lineOf(offer(held, false)));
  }
}

TEST_F(Export, TheFirstOfOneKeyWinsUnlessAMeasurementRefutesIt) {
  EXPECT_THAT(must(send({offer(1, false), offer(1, false), offer(2, false)})),
              testing::ElementsAre("", "", HasSubstr("another record")));
  EXPECT_THAT(must(send({offer(1, false), {problem, std::nullopt, true}})),
              testing::ElementsAre(HasSubstr("another record"), ""));
  EXPECT_FALSE(llvm::sys::fs::exists(file));
}

TEST_F(Export, WritesNothingThatTheCheckerRejects) {
  EXPECT_THAT(must(send(offer(21, true))).front(), HasSubstr("rule cores"));
  EXPECT_FALSE(llvm::sys::fs::exists(file));
}

TEST_F(Export, LeavesADamagedFileAlone) {
  ASSERT_EQ(messageOf(createFolder(llvm::sys::path::parent_path(file))), "");
  ASSERT_EQ(messageOf(writeFile(file, "{\"id\": 5,")), "");
  EXPECT_THAT(messageOf(send(offer(1, false))),
              HasSubstr("has no line that is a JSON record"));
  EXPECT_EQ(contentsOf(file), "{\"id\": 5,");
}

} // namespace
