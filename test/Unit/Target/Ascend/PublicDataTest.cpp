// Holds the rules, the default and the cost model against public measurements
// of real chips. What these tests print is the source of docs/ascend.md's
// figures.

#include "TestSupport.h"

#include "aoe/Target/Ascend/RuntimeKb.h"
#include "aoe/Tuning/Tuner.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace aoe;
using namespace aoe::npu;
using namespace aoe::test;
using llvm::StringRef;

namespace {

/// A row of one of the tables of tilings.
struct Case {
  CubeProblem problem;
  CubeTiling tiling;
  std::map<std::string, std::string> cells;

  bool usesBaseKernel() const { return tiling.tilingEnable <= 1; }
  bool responds() const { return cells.at("responds") != "no"; }
  bool works() const { return cells.at("outcome") == "ok"; }
};

class PublicData : public testing::Test {
protected:
  void SetUp() override {
    const char *shared = std::getenv("AOE_SHARED_DIR");
    folder = joinPath(shared ? shared : "../shared", "data");
    if (!llvm::sys::fs::is_directory(folder))
      GTEST_SKIP() << "there is no " << folder;
  }

  std::vector<std::string> readLines(StringRef name) const {
    std::string text = contentsOf(joinPath(folder, name));
    std::vector<std::string> lines;
    for (StringRef line : llvm::split(StringRef(text).trim(), '\n'))
      lines.push_back(line.trim().str());
    return lines;
  }

  std::vector<Case> readCases(StringRef name) const {
    std::vector<std::string> lines = readLines(name);
    llvm::SmallVector<StringRef> titles;
    StringRef(lines[0]).split(titles, ',');
    std::vector<Case> cases;
    for (const std::string &line : llvm::drop_begin(lines)) {
      Case &row = cases.emplace_back();
      llvm::SmallVector<StringRef> cells;
      StringRef(line).split(cells, ',');
      for (auto [title, cell] : llvm::zip(titles, cells))
        row.cells[title.str()] = cell;
      auto number = [&](StringRef title) {
        return std::stoll(row.cells.at(title.str()));
      };
      row.problem = {number("m"),
                     number("n"),
                     number("k"),
                     row.cells.at("dtype") == "fp32" ? 4 : 2,
                     number("trans_a") != 0,
                     number("trans_b") != 0};
      for (const auto &field : CubeTiling::fields())
        row.tiling.*field.member = number(field.name);
    }
    return cases;
  }

  /// One row for each distinct shape of the timed tilings.
  std::vector<Case> readShapes() const {
    std::vector<Case> cases = readCases("tiling-times.csv");
    std::set<std::tuple<int64_t, int64_t, int64_t>> seen;
    std::erase_if(cases, [&](const Case &row) {
      return !seen.emplace(row.problem.m, row.problem.n, row.problem.k).second;
    });
    return cases;
  }

  static double medianError(StringRef what, std::vector<double> ratios) {
    for (double &ratio : ratios)
      ratio = std::abs(ratio - 1);
    llvm::sort(ratios);
    fmt::print("{}: {} cases, median error {:.0f}%, 90th percentile {:.0f}%\n",
               what, ratios.size(), 100 * median(ratios),
               100 * ratios[ratios.size() * 9 / 10]);
    return median(ratios);
  }

  const Chip &b3 = *findChip("Ascend910B3");
  std::string folder;
};

TEST_F(PublicData, RulesRejectEveryTilingThatFailed) {
  int failed = 0;
  int working = 0;
  int accepted = 0;
  for (const Case &row : readCases("tiling-times.csv")) {
    bool isAccepted =
        messageOf(checkBaseTiling(b3, row.problem, row.tiling)).empty();
    EXPECT_TRUE(row.works() || !isAccepted) << fmt::format("{}", row.cells);
    failed += row.usesBaseKernel() && !row.works();
    working += row.usesBaseKernel() && row.works() && row.responds();
    accepted += isAccepted && row.responds();
  }
  fmt::print("base kernel: {} failed tilings; {} of {} working ones accepted\n",
             failed, accepted, working);
  EXPECT_GT(failed, 0);
  EXPECT_GE(accepted, 0.9 * working);
}

TEST_F(PublicData, DefaultIsCanns) {
  for (const Case &row : readCases("default-tilings.csv")) {
    SCOPED_TRACE(fmt::format("{}", row.cells));
    EXPECT_EQ(defaultsToBaseKernel(b3, row.problem),
              row.usesBaseKernel() && row.problem.k < 27392);
    auto blockAndSteps = [](const CubeTiling &tiling) {
      return std::tuple(tiling.baseM, tiling.baseN, tiling.baseK, tiling.stepKa,
                        tiling.stepKb);
    };
    if (row.usesBaseKernel())
      EXPECT_EQ(blockAndSteps(getDefaultTiling(b3, row.problem)),
                blockAndSteps(row.tiling));
  }
}

TEST_F(PublicData, ModelIsNearTheMeasuredTimes) {
  std::vector<double> tilings;
  for (const Case &row : readCases("tiling-times.csv"))
    if (row.usesBaseKernel() && row.works() && row.responds())
      tilings.push_back(predictCubeUs(b3, row.problem, row.tiling) /
                        std::stod(row.cells.at("time_us")));
  EXPECT_LT(medianError("base-kernel tilings", tilings), 0.1);

  std::vector<double> defaults;
  for (const Case &row : readShapes())
    defaults.push_back(
        predictCubeUs(b3, row.problem, getDefaultTiling(b3, row.problem)) /
        std::stod(row.cells.at("default_us")));
  EXPECT_LT(medianError("910B3 defaults", defaults), 0.25);

  const Chip &b2 = *findChip("Ascend910B2");
  llvm::Regex sweep(
      R"re(^gemm-sweep,[^"]*"([0-9]+),([0-9]+);([0-9]+),.*,([0-9.]+),,,,$)re");
  std::vector<double> products;
  for (const std::string &line : readLines("kernel-times.csv")) {
    llvm::SmallVector<StringRef> parts;
    if (!sweep.match(line, &parts))
      continue;
    CubeProblem problem{std::stoll(parts[1].str()),
                        std::stoll(parts[3].str()),
                        std::stoll(parts[2].str()),
                        2,
                        false,
                        true};
    products.push_back(
        predictCubeUs(b2, problem, getDefaultTiling(b2, problem)) /
        std::stod(parts[4].str()));
  }
  ASSERT_FALSE(products.empty());
  EXPECT_LT(medianError("910B2 defaults", products), 0.3);
}

TEST_F(PublicData, ClaimsNoGainWhereNoneWasMeasured) {
  for (const Case &row : readShapes()) {
    if (!row.responds())
      continue;
    tuning::Outcome outcome =
        must(tuning::tune(createCubeTask(b3, row.problem), nullptr,
                          {1e6, {tuning::StrategyKind::Genetic}, 1}))
            .outcomes.front();
    EXPECT_EQ(outcome.kind, tuning::Outcome::Kind::Unchanged)
        << fmt::format("{}", row.cells);
  }
}

TEST_F(PublicData, RecordsAreTheVendorsByteForByte) {
  int compared = 0;
  for (const std::string &line :
       readLines("banks/Ascend910B3_20_AiCore_MatMulV3_runtime_kb.json")) {
    llvm::json::Value record = must(llvm::json::parse(line));
    const llvm::json::Object &key =
        *record.getAsObject()->getObject("info_dict");
    auto size = [&](const std::string &name) {
      return *key.getInteger(name) - !*key.getBoolean(name + "_align_flag");
    };
    tuning::Schedule knowledge;
    llvm::json::Path::Root root;
    ASSERT_TRUE(
        fromJSON(*record.getAsObject()->get("knowledge"), knowledge, root));
    CubeProblem problem{size("m"),
                        size("n"),
                        size("k"),
                        key.getInteger("a_dtype") == 0 ? 4 : 2,
                        *key.getBoolean("trans_a_flag"),
                        *key.getBoolean("trans_b_flag"),
                        *key.getBoolean("bias_flag")};
    std::string compact = line;
    std::erase(compact, ' ');
    EXPECT_EQ(formatRuntimeKbRecord(
                  problem, must(tuning::fromSchedule<CubeTiling>(knowledge))),
              compact);
    ++compared;
  }
  EXPECT_GT(compared, 0);
}

} // namespace
