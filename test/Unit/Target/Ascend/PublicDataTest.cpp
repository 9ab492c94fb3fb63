// Holds the search against the vendor's banks and the public measurements.

#include "TestSupport.h"

#include "aoe/Support/Csv.h"
#include "aoe/Target/Ascend/Cube.h"
#include "aoe/Target/Ascend/RuntimeKb.h"
#include "aoe/Target/Ascend/Safety.h"
#include "aoe/Tuning/Explore.h"
#include "aoe/Tuning/Tuner.h"

#include "llvm/ADT/StringExtras.h"

using namespace aoe;
using namespace aoe::npu;
using namespace aoe::test;
using namespace aoe::tuning;
using llvm::StringRef;

namespace {

struct VendorRecord : RuntimeKbRecord {
  const Chip *chip;
  std::string line;
};

class PublicData : public testing::Test {
protected:
  void SetUp() override {
    const char *shared = std::getenv("AOE_SHARED_DIR");
    folder = joinPath(shared ? shared : "../shared", "data");
    if (!llvm::sys::fs::is_directory(folder))
      GTEST_SKIP() << "there is no " << folder;
  }

  std::vector<VendorRecord> readVendorRecords() const {
    std::vector<VendorRecord> records;
    for (const std::string &name : must(listFiles(joinPath(folder, "banks")))) {
      if (!StringRef(name).contains("_MatMulV3_"))
        continue;
      std::string text = contentsOf(joinPath(folder, "banks/" + name));
      for (StringRef line : llvm::split(StringRef(text).trim(), '\n'))
        records.push_back({*must(parseRuntimeKbRecord(line)),
                           findChip(getChipOfFileName(name)),
                           line.trim().str()});
    }
    return records;
  }

  std::string folder;
};

TEST_F(PublicData, AcceptsAndRediscoversTheVendorsRecords) {
  std::vector<VendorRecord> records = readVendorRecords();
  int accepted = 0, noSlower = 0, found = 0, both = 0;
  for (const VendorRecord &record : records) {
    const Chip &chip = *record.chip;
    if (!messageOf(checkRecord(chip, record.problem, record.tiling)).empty())
      continue;
    Task task = createCubeTask(chip, record.problem);
    Random random(1);
    std::vector<Candidate> ranked =
        explore(*task.space, StrategyKind::Genetic, predictedTrials, random,
                [&](const Point &, const Schedule &schedule) {
                  return task.model->predictUs(schedule);
                });
    double defaultUs = task.model->predictUs(task.space->getDefault());
    double theirsUs = estimateCube(chip, record.problem, record.tiling).us;
    bool isFound =
        std::min(defaultUs, ranked.empty() ? defaultUs : ranked.front().cost) <=
        1.05 * theirsUs;
    ++accepted;
    noSlower += theirsUs <= defaultUs;
    found += isFound;
    both += isFound && theirsUs <= defaultUs;
  }
  fmt::print("of {} records: {} accepted, {} matched by the search, {} no "
             "slower than the default, {} both\n",
             records.size(), accepted, found, noSlower, both);
  ASSERT_FALSE(records.empty());
  EXPECT_GE(accepted, 0.9 * double(records.size()));
  EXPECT_GE(both, 0.7 * double(records.size()));
}

TEST_F(PublicData, ClaimsNoGainWhereNoneWasMeasured) {
  std::string text = contentsOf(joinPath(folder, "tiling-times.csv"));
  std::optional<CsvReader> table =
      CsvReader::open(text, [](const CsvReader &) { return true; });
  ASSERT_TRUE(table);
  auto cell = [&](StringRef name) {
    return table->get(table->findColumn({name}));
  };
  auto number = [&](StringRef name) { return std::stoll(cell(name).str()); };
  std::set<int64_t> seen;
  while (table->next()) {
    CubeProblem problem{number("m"),
                        number("n"),
                        number("k"),
                        cell("dtype") == "fp32" ? 4 : 2,
                        number("trans_a") != 0,
                        number("trans_b") != 0};
    if (cell("responds") != "yes" ||
        !seen.insert(getRuntimeKbId(problem)).second)
      continue;
    Outcome outcome = must(tune(createCubeTask(*findChip("910B3"), problem),
                                nullptr, {1e6, {StrategyKind::Genetic}, 1}))
                          .outcomes.front();
    EXPECT_EQ(outcome.kind, Outcome::Kind::Unchanged) << fmt::format(
        "line {}: {} -> {} by {}", table->getLine(), outcome.record.baselineUs,
        outcome.record.bestUs, outcome.record.schedule);
  }
  EXPECT_FALSE(seen.empty());
}

TEST_F(PublicData, RecordsAreTheVendorsByteForByte) {
  int compared = 0;
  for (VendorRecord &record : readVendorRecords()) {
    if (record.chip->name != "Ascend910B3")
      continue;
    std::erase(record.line, ' ');
    EXPECT_EQ(formatRuntimeKbRecord(record.problem, record.tiling),
              record.line);
    ++compared;
  }
  EXPECT_GT(compared, 0);
}

} // namespace
