#include "TestSupport.h"

#include "aoe/Target/Ascend/Cube.h"
#include "aoe/Target/Ascend/Safety.h"
#include "aoe/Tuning/Explore.h"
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
    EXPECT_GT(record.baselineUs / record.bestUs, 1.05);
    EXPECT_LT(record.baselineUs / record.bestUs, 1.65);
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
      EXPECT_EQ(record.bestUs, record.baselineUs) << chip.name << " " << m;
    }
  }
}

TEST(CubeSearch, LeavesAloneWhatCannTilesInClosedCode) {
  EXPECT_EQ(
      search(b3, {.m = 8, .n = 4096, .k = 4096, .transposeB = true}).trials, 0);
}

CubeProblem makeRandomProblem(Random &random) {
  auto size = [&] {
    auto exact = int64_t(1 + random.below(size_t{4} << random.below(15)));
    return random.below(2) ? exact : roundUp(exact, 16 << random.below(4));
  };
  return {.m = size(),
          .n = size(),
          .k = size(),
          .elementBytes = random.below(2) ? 2 : 4,
          .transposeA = random.below(2) == 0,
          .transposeB = random.below(2) == 0,
          .hasBias = random.below(2) == 0,
          .kind = CubeProblem::Kind(random.below(2) * random.below(3))};
}

std::string describe(const Chip &chip, const CubeProblem &problem,
                     const Schedule &schedule) {
  return fmt::format("{} {}x{}x{} e{} {} {} {}: {}", chip.name, problem.m,
                     problem.n, problem.k, problem.elementBytes,
                     problem.transposeA, problem.transposeB, problem.hasBias,
                     schedule);
}

std::vector<Candidate> rank(const Task &task, size_t trials, Random &random) {
  return explore(*task.space, StrategyKind::Genetic, trials, random,
                 [&](const Point &, const Schedule &schedule) {
                   return task.model->predictUs(schedule);
                 });
}

TEST(CubeSearch, DefaultsAreLegalOnRandomShapes) {
  Random random(7);
  for (int round = 0; round < 3000; ++round) {
    const Chip &chip = getChips()[random.below(getChips().size())];
    CubeProblem problem = makeRandomProblem(random);
    Task task = createCubeTask(chip, problem);
    Schedule schedule = task.space->getDefault();
    ASSERT_EQ(messageOf(task.space->check(schedule)), "")
        << describe(chip, problem, schedule);
    ASSERT_TRUE(std::isfinite(task.model->predictUs(schedule)));
  }
}

TEST(CubeSearch, TheCheckerPassesEveryCandidate) {
  Random random(11);
  std::set<Kernel> kernels;
  for (int round = 0; round < 200; ++round) {
    const Chip &chip = getChips()[random.below(getChips().size())];
    CubeProblem problem = makeRandomProblem(random);
    bool isExported = chip.is910B && problem.kind == CubeProblem::Kind::MatMul;
    for (const Candidate &candidate :
         rank(createCubeTask(chip, problem), 30, random)) {
      CubeTiling tiling = must(fromSchedule<CubeTiling>(candidate.schedule));
      kernels.insert(getKernel(tiling));
      ASSERT_EQ(messageOf(isExported ? checkRecord(chip, problem, tiling)
                                     : checkTiling(chip, problem, tiling)),
                "")
          << describe(chip, problem, candidate.schedule);
      ASSERT_TRUE(std::isfinite(candidate.cost));
    }
  }
  EXPECT_EQ(kernels.size(), 4U);
}

TEST(CubeSearch, ComesWithinOnePercentOfTheExhaustiveOptimum) {
  Random random(3);
  for (int compared = 0; compared < 20;) {
    CubeProblem problem = makeRandomProblem(random);
    Task task = createCubeTask(b3, problem);
    if (task.space->getKnobs().empty())
      continue;
    std::vector<Candidate> all = rank(task, SIZE_MAX, random);
    if (all.size() <= predictedTrials)
      continue;
    Candidate found = rank(task, predictedTrials, random).front();
    EXPECT_LE(found.cost, 1.01 * all.front().cost)
        << describe(b3, problem, all.front().schedule);
    ++compared;
  }
}

} // namespace
