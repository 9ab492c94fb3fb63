#include "../../../lib/Advisor/Timeline.h"

#include <gtest/gtest.h>

#include <random>

using namespace aoe::advisor;

constexpr int64_t length = 60;

/// The weight of each nanosecond, which is the largest of any stretch on it.
static std::vector<double> paint(StretchesRef stretches) {
  std::vector<double> weights(length);
  for (const Stretch &stretch : stretches)
    for (int64_t time = stretch.start; time < stretch.end; ++time)
      weights[time] = std::max(weights[time], stretch.weight);
  return weights;
}

TEST(Stretches, AgreeWithPaintingEachNanosecond) {
  std::seed_seq seed{1};
  std::mt19937 random(seed);
  auto draw = [&] {
    Stretches stretches(random() % 12);
    for (Stretch &stretch : stretches)
      stretch = {int64_t(random() % length), int64_t(random() % length),
                 double(random() % 5) / 4};
    return stretches;
  };
  for (int round = 0; round < 500; ++round) {
    Stretches left = draw(), right = draw();
    std::vector<double> first = paint(left), second = paint(right);
    left = unite(left);
    right = unite(right);
    ASSERT_EQ(paint(left), first);
    std::vector<double> united, rest;
    double area = 0, covered = 0;
    for (int64_t time = 0; time < length; ++time) {
      united.push_back(std::max(first[time], second[time]));
      rest.push_back(second[time] > 0 ? 0 : first[time]);
      area += united.back();
      covered += time >= 10 && time < 40 && first[time] > 0;
    }
    EXPECT_EQ(paint(unite(left, right)), united);
    EXPECT_EQ(sumTime(unite(left, right)), area);
    EXPECT_EQ(paint(subtract(left, right)), rest);
    EXPECT_EQ(intersect(left, {10, 40}), covered);
    EXPECT_EQ(sumTime(clip(left, 0, 25)) + sumTime(clip(left, 25, length)),
              sumTime(left));
  }
}
