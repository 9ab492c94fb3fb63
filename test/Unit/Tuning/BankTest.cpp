#include "TestSupport.h"

#include "aoe/Tuning/Bank.h"

#include <thread>

using namespace aoe::test;
using namespace aoe::tuning;

namespace {

const Record prediction{{{"x", 1}}, 10, 8, false, 100, 0, "", "model-1"};
const Record measurement{{{"x", 2}}, 12, 11,         true,
                         9,          15, "a device", "a compiler"};

TEST(Bank, KeepsEveryFieldUnderAnyKey) {
  TemporaryFolder folder;
  std::string key = "'); DROP TABLE records; -- 模型";
  ASSERT_EQ(
      messageOf(must(Bank::open(folder / "a b"))->store(key, measurement)), "");
  Record found = must(must(Bank::openForReading(folder / "a b"))->find(key))
                     .value_or(Record());
  EXPECT_EQ(std::tie(found.schedule, found.baselineUs, found.bestUs,
                     found.isMeasured, found.trials, found.samples,
                     found.device, found.toolchain),
            std::tuple(Schedule{{"x", 2}}, 12, 11, true, 9, 15, "a device",
                       "a compiler"));
}

TEST(Bank, APredictionNeverHidesAMeasurement) {
  TemporaryFolder folder;
  auto bank = must(Bank::open(folder / "bank"));
  ASSERT_EQ(messageOf(bank->store("key", measurement)), "");
  ASSERT_EQ(messageOf(bank->store("key", prediction)), "");
  EXPECT_EQ(must(bank->find("key", "model-1")).value_or(Record()).schedule,
            measurement.schedule);
}

TEST(Bank, AnotherModelsPredictionIsAMiss) {
  TemporaryFolder folder;
  auto bank = must(Bank::open(folder / "bank"));
  ASSERT_EQ(messageOf(bank->store("key", prediction)), "");
  EXPECT_TRUE(must(bank->find("key", "model-1")));
  EXPECT_FALSE(must(bank->find("key", "model-2")));
  EXPECT_FALSE(must(bank->find("key")));
}

TEST(Bank, ReadingCreatesNothing) {
  TemporaryFolder folder;
  EXPECT_EQ(must(Bank::openForReading(folder / "bank")), nullptr);
  EXPECT_FALSE(llvm::sys::fs::exists(folder / "bank"));
}

TEST(Bank, TakesWritersThatStartTogether) {
  TemporaryFolder folder;
  std::vector<std::thread> writers;
  for (const char *key : {"a", "b", "c", "d"})
    writers.emplace_back([&, key] {
      EXPECT_EQ(
          messageOf(must(Bank::open(folder / "bank"))->store(key, measurement)),
          "");
    });
  for (std::thread &writer : writers)
    writer.join();
  for (const char *key : {"a", "b", "c", "d"})
    EXPECT_TRUE(must(must(Bank::open(folder / "bank"))->find(key)));
}

} // namespace
