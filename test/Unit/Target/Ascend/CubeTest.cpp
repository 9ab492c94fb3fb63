#include "TestSupport.h"

#include "aoe/Target/Ascend/Cube.h"
#include "aoe/Tuning/Tuner.h"

using namespace aoe;
using namespace aoe::npu;
using namespace aoe::test;
using namespace aoe::tuning;

namespace {

const Chip &b3 = *findChip("Ascend910B3");

Record search(const Chip &chip, const CubeProblem &problem) {
  Task task = createCubeTask(chip, problem);
  task.key = fmt::format("{}x{}x{}", problem.m, problem.n, problem.k);
  return must(tune(task, nullptr, {1e6, {StrategyKind::Genetic}, 1}))
      .outcomes.front()
      .record;
}

TEST(BaseKernel, NamesTheRuleThatEachFaultBreaks) {
  CubeProblem problem{.m = 2560, .n = 3072, .k = 5120};
  const CubeTiling good = getDefaultTiling(b3, problem);
  ASSERT_EQ(messageOf(checkBaseTiling(b3, problem, good)), "");
  struct Fault {
    int64_t CubeTiling::*field;
    int64_t value;
    std::string rule;
  };
  for (const Fault &fault : std::initializer_list<Fault>{
           {&CubeTiling::tilingEnable, 2, "base-kernel"},
           {&CubeTiling::usedCoreNum, 21, "range"},
           {&CubeTiling::stepKa, 0, "range"},
           {&CubeTiling::baseM, 120, "alignment"},
           {&CubeTiling::baseK, 144, "l0a"},
           {&CubeTiling::baseK, 128, "l0b"},
           {&CubeTiling::dbL0C, 2, "l0c"},
           {&CubeTiling::depthA1, 32, "l1"},
           {&CubeTiling::singleCoreM, 256, "one-block"},
           {&CubeTiling::singleCoreK, 512, "whole-k"},
           {&CubeTiling::depthB1, 6, "l1-steps"},
           {&CubeTiling::l2MTileBlock, 19, "l2-cover"}}) {
    CubeTiling tiling = good;
    tiling.*fault.field = fault.value;
    EXPECT_THAT(messageOf(checkBaseTiling(b3, problem, tiling)),
                HasSubstr("rule " + fault.rule + ":"));
  }
  problem.hasBias = true;
  EXPECT_THAT(
      messageOf(checkBaseTiling(
          b3, problem, makeBaseTiling(b3, problem, {32, 512, 16}, 1, 1))),
      HasSubstr("rule bias-table:"));
}

TEST(CubeSearch, FillsTheIdleCoresOfSkinnyProducts) {
  for (auto [m, n] : {std::pair(3072, 17),
                      {3500, 40},
                      {4096, 24},
                      {4096, 63},
                      {4608, 31},
                      {5120, 29}}) {
    SCOPED_TRACE(m);
    Record record = search(b3, {.m = m, .n = n, .k = 16384});
    EXPECT_LE(ceilDiv(m, record.schedule.at("baseM")), b3.cubeCores);
    EXPECT_GT(record.baselineUs / record.bestUs, 1.15);
    EXPECT_LT(record.baselineUs / record.bestUs, 1.75);
  }
}

TEST(CubeSearch, ShapesThatShareARecordAgreeOnIt) {
  for (auto [m, n] : {std::pair(3072, 17), {3585, 33}, {4593, 49}}) {
    auto scheduleOf = [](int64_t rows, int64_t columns) {
      return search(b3, {.m = rows, .n = columns, .k = 16384}).schedule;
    };
    EXPECT_EQ(scheduleOf(m, n),
              scheduleOf(roundUp(m, 16) - (m % 16 != 0), n + 14))
        << m;
  }
}

TEST(CubeSearch, ClaimsNothingOnOrdinaryProducts) {
  for (const Chip &chip : getChips()) {
    for (auto [m, n, k] : {std::tuple(4096, 4096, 4096),
                           {2560, 3072, 5120},
                           {8192, 1024, 4096}}) {
      Record record = search(chip, {.m = m, .n = n, .k = k});
      EXPECT_EQ(record.bestUs, record.baselineUs)
          << chip.name.str() << " " << m;
    }
  }
}

TEST(CubeSearch, LeavesAloneWhatCannSplitsAlongK) {
  EXPECT_EQ(search(b3, {.m = 192, .n = 128, .k = 24576}).trials, 0);
}

TEST(CubeSearch, DefaultsAndWinnersAreLegalOnRandomShapes) {
  Random random(7);
  auto size = [&] {
    return int64_t(1 + random.below(size_t{4} << random.below(13)));
  };
  for (int round = 0; round < 3000; ++round) {
    const Chip &chip = getChips()[random.below(getChips().size())];
    CubeProblem problem{size(),
                        size(),
                        size(),
                        random.below(2) ? 2 : 4,
                        random.below(2) == 0,
                        random.below(2) == 0,
                        random.below(2) == 0,
                        CubeProblem::Kind(random.below(3))};
    Task task = createCubeTask(chip, problem);
    Schedule schedule =
        round % 50 ? task.space->getDefault() : search(chip, problem).schedule;
    ASSERT_EQ(messageOf(task.space->check(schedule)), "") << fmt::format(
        "{} {}x{}x{} e{} {} {} {}: {}", chip.name, problem.m, problem.n,
        problem.k, problem.elementBytes, problem.transposeA, problem.transposeB,
        problem.hasBias, schedule);
    ASSERT_TRUE(std::isfinite(task.model->predictUs(schedule)));
  }
}

} // namespace
