#include "TestSupport.h"
#include "ToySpace.h"

#include "aoe/Tuning/Explore.h"

using namespace aoe::test;
using namespace aoe::tuning;

namespace {

std::vector<Candidate> search(const Space &space, llvm::StringRef strategies,
                              size_t trials, uint64_t seed) {
  Random random(seed);
  return explore(space, must(parseStrategies(strategies)), trials, random,
                 [](const Point &, const Schedule &schedule) {
                   return bowl(schedule, 5);
                 });
}

TEST(Explore, EnumeratesASmallSpaceCheapestFirst) {
  std::vector<Candidate> all = search(ToySpace(2, 7), "GA", 49, 1);
  EXPECT_EQ(all.size(), 42U);
  EXPECT_EQ(all.front().schedule, (Schedule{{"a", 5}, {"b", 5}}));
  EXPECT_TRUE(std::ranges::is_sorted(all, {}, &Candidate::cost));
}

TEST(Explore, TriesOnlyDistinctLegalSchedules) {
  ToySpace space(4, 12);
  std::set<Schedule> distinct;
  for (const Candidate &candidate : search(space, "GA,RL,random", 500, 1)) {
    EXPECT_EQ(messageOf(space.check(candidate.schedule)), "");
    distinct.insert(candidate.schedule);
  }
  EXPECT_EQ(distinct.size(), 500U);
}

TEST(Explore, LearningStrategiesBeatRandomSearch) {
  auto meanBest = [](llvm::StringRef strategy) {
    double sum = 0;
    for (uint64_t seed = 0; seed < 5; ++seed)
      sum += search(ToySpace(6, 12), strategy, 1000, seed).front().cost;
    return sum / 5;
  };
  EXPECT_GT(meanBest("random"), 125);
  EXPECT_LT(meanBest("GA"), 110);
  EXPECT_LT(meanBest("RL"), 110);
}

TEST(Explore, RepeatsForOneSeedOnly) {
  auto points = [](uint64_t seed) {
    return llvm::map_to_vector(search(ToySpace(6, 12), "GA,RL", 200, seed),
                               std::mem_fn(&Candidate::point));
  };
  EXPECT_EQ(points(3), points(3));
  EXPECT_NE(points(3), points(4));
}

} // namespace
