#include "TestSupport.h"
#include "ToySpace.h"

#include "aoe/Tuning/Tuner.h"

using namespace aoe;
using namespace aoe::test;
using namespace aoe::tuning;

namespace {

using Cost = std::function<double(const Schedule &)>;

class ToyModel final : public CostModel {
public:
  explicit ToyModel(Cost cost) : cost(std::move(cost)) {}
  double predictUs(const Schedule &schedule) const override {
    return cost(schedule);
  }
  std::string getVersion() const override { return "toy"; }

private:
  Cost cost;
};

/// Times are `truth`'s, with noise. A schedule fails where `truth` gives 0.
class ToyRunner final : public Runner {
public:
  ToyRunner(Cost truth, double noise) : truth(std::move(truth)), noise(noise) {}

  Expected<std::vector<Measurement>> measure(llvm::ArrayRef<Schedule> schedules,
                                             Effort) override {
    std::vector<Measurement> results;
    // The machine gets slower all the time.
    drift *= 1.1;
    for (const Schedule &schedule : schedules) {
      Measurement &result = results.emplace_back();
      if (truth(schedule) == 0)
        result.failure = "its output is wrong";
      while (result.failure.empty() && result.samplesUs.size() < 15)
        result.samplesUs.push_back(drift * truth(schedule) *
                                   (1 + noise * random.fraction()));
    }
    return results;
  }
  std::string getDevice() const override { return "toy device"; }
  std::string getToolchain() const override { return "toy compiler"; }

private:
  Cost truth;
  double noise;
  double drift = 1;
  Random random{1};
};

Task makeTask(const Cost &model, const Cost &truth = nullptr,
              double noise = 0.005) {
  return {"key", 1, std::make_unique<ToySpace>(2, 8),
          std::make_unique<ToyModel>(model),
          truth ? std::make_unique<ToyRunner>(truth, noise) : nullptr};
}

Cost bowlAt(int64_t centre) {
  return [=](const Schedule &schedule) { return bowl(schedule, centre); };
}

Outcome tuneOne(const Task &task, Bank *bank = nullptr, double budget = 1e6) {
  return must(tune(task, bank, {budget, {StrategyKind::Genetic}, 1}))
      .outcomes.front();
}

TEST(Tuner, TakesAPredictedGainOnlyBeyondTheModelsError) {
  auto gaining = [](double share) {
    return makeTask([=](const Schedule &schedule) {
      return schedule.at("a") == 4 ? 1 - share : 1;
    });
  };
  EXPECT_EQ(tuneOne(gaining(0.16)).record.schedule.at("a"), 4);
  Outcome small = tuneOne(gaining(0.14));
  EXPECT_EQ(small.kind, Outcome::Kind::Unchanged);
  EXPECT_EQ(small.record.schedule.at("a"), 1);
  EXPECT_EQ(small.record.bestUs, small.record.baselineUs);
}

TEST(Tuner, MeasurementCorrectsAWrongModelDespiteDrift) {
  Outcome outcome = tuneOne(makeTask(bowlAt(3), bowlAt(6)));
  EXPECT_EQ(outcome.kind, Outcome::Kind::Improved);
  EXPECT_TRUE(outcome.record.isMeasured);
  EXPECT_EQ(outcome.record.schedule, (Schedule{{"a", 6}, {"b", 6}}));
  EXPECT_NEAR(outcome.record.bestUs / outcome.record.baselineUs, 0.5, 0.01);
}

TEST(Tuner, ANewTaskStartsFromTheBanksTrials) {
  TemporaryFolder folder;
  auto bank = must(Bank::open(folder / "bank"));
  auto findAfterFewTrials = [](Bank *known) {
    Task task = makeTask(bowlAt(3), bowlAt(6));
    task.key = "another";
    Outcome outcome = must(tune(task, known,
                                {.budgetSeconds = 1e6,
                                 .strategies = {StrategyKind::Genetic},
                                 .trials = 2}))
                          .outcomes.front();
    EXPECT_EQ(outcome.record.trials, 2);
    return bowl(outcome.record.schedule, 6);
  };
  tuneOne(makeTask(bowlAt(3), bowlAt(6)), bank.get());
  EXPECT_GE(findAfterFewTrials(nullptr), 140);
  EXPECT_LE(findAfterFewTrials(bank.get()), 120);
}

TEST(Tuner, NoiseIsNoGain) {
  Outcome outcome =
      tuneOne(makeTask(bowlAt(5), [](const Schedule &) { return 100; }, 0.3));
  EXPECT_EQ(outcome.kind, Outcome::Kind::Unchanged);
  EXPECT_GT(outcome.record.trials, 10);
}

TEST(Tuner, AFailedCandidateIsNotedAndNeverWins) {
  Outcome outcome = tuneOne(makeTask(bowlAt(5), [](const Schedule &schedule) {
    return schedule.at("a") == 5 ? 0 : bowl(schedule, 5);
  }));
  EXPECT_EQ(bowl(outcome.record.schedule, 5), 110);
  EXPECT_THAT(outcome.failure,
              HasSubstr("failed, the first because its output is wrong"));
}

TEST(Tuner, BanksNeitherAFailedNorAnUnreachedTask) {
  TemporaryFolder folder;
  auto bank = must(Bank::open(folder / "bank"));
  EXPECT_EQ(tuneOne(makeTask(bowlAt(5), [](const Schedule &) { return 0; }),
                    bank.get())
                .kind,
            Outcome::Kind::Failed);
  EXPECT_EQ(tuneOne(makeTask(bowlAt(5)), bank.get(), 0).kind,
            Outcome::Kind::Unreached);
  EXPECT_FALSE(must(bank->find("key", "toy")));
}

TEST(Tuner, SearchesAgainWhereTheBankedScheduleIsIllegal) {
  TemporaryFolder folder;
  auto bank = must(Bank::open(folder / "bank"));
  ASSERT_EQ(messageOf(bank->store(
                "key", {{{"a", 3}, {"b", 4}}, 9, 1, false, 1, 0, "", "toy"})),
            "");
  EXPECT_EQ(tuneOne(makeTask(bowlAt(5)), bank.get()).kind,
            Outcome::Kind::Improved);
  EXPECT_EQ(tuneOne(makeTask(bowlAt(5)), bank.get()).kind,
            Outcome::Kind::Banked);
}

TEST(Tuner, StartsWhereTheModelSpendsItsTime) {
  std::vector<int64_t> order;
  std::vector<Task> tasks;
  for (int64_t count : {2, 30, 1}) {
    tasks.push_back(makeTask(bowlAt(5), [&order, count](const Schedule &) {
      if (!llvm::is_contained(order, count))
        order.push_back(count);
      return 100;
    }));
    tasks.back().count = count;
  }
  EXPECT_FALSE(
      must(tune(tasks, nullptr, {1e6, {StrategyKind::Genetic}, 1})).isCutShort);
  EXPECT_THAT(order, testing::ElementsAre(30, 2, 1));
}

} // namespace
