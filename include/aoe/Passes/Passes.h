#ifndef AOE_PASSES_PASSES_H
#define AOE_PASSES_PASSES_H

#include "mlir/Pass/Pass.h"

namespace aoe {

constexpr const char *defaultTarget = "Ascend910B2";
constexpr const char *defaultBankFolder = "aoe_workspace/bank";
constexpr const char *defaultReportFolder = "aoe_workspace/report";
constexpr const char *defaultStrategy = "GA";
constexpr double defaultBudgetSeconds = 60;
constexpr uint64_t defaultSeed = 1;

#define GEN_PASS_DECL
#include "aoe/Passes/Passes.h.inc"

/// The options of `--subgraph-tune`. Passes.td describes each.
struct SubgraphTuneOptions {
  std::string target = defaultTarget;
  int64_t threads = 0;
  std::string inputShape;
  std::string bank = defaultBankFolder;
  std::string report = defaultReportFolder;
  double budget = defaultBudgetSeconds;
  std::string strategy = defaultStrategy;
  uint64_t seed = defaultSeed;
};

void buildSubgraphTunePipeline(mlir::OpPassManager &manager,
                               const SubgraphTuneOptions &options);

/// Registers every pass, and the `subgraph-tune` pipeline.
void registerPasses();

} // namespace aoe

#endif // AOE_PASSES_PASSES_H
