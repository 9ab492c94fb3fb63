#include "aoe/Passes/Passes.h"

#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassOptions.h"

using namespace mlir;
using llvm::cl::desc;
using llvm::cl::init;

namespace aoe {
namespace {

#define GEN_PASS_REGISTRATION
#include "aoe/Passes/Passes.h.inc"

struct SubgraphTuneFlags : PassPipelineOptions<SubgraphTuneFlags> {
  Option<std::string> target{*this, "target",
                             desc("The chip to tune for, or 'host'"),
                             init(defaultTarget)};
  Option<int64_t> threads{*this, "threads",
                          desc("The host's threads; 0 takes all"), init(0)};
  Option<std::string> inputShape{*this, "input-shape",
                                 desc("Shapes such as ids:1,128;mask:1,128")};
  Option<std::string> bank{*this, "bank",
                           desc("The tune bank's folder, or 'none'"),
                           init(defaultBankFolder)};
  Option<std::string> report{*this, "report",
                             desc("The report's folder, or 'none'"),
                             init(defaultReportFolder)};
  Option<double> budget{*this, "budget",
                        desc("Seconds of wall time for the search"),
                        init(defaultBudgetSeconds)};
  Option<std::string> strategy{*this, "strategy",
                               desc("GA, RL, random, or a list"),
                               init(defaultStrategy)};
  Option<uint64_t> seed{*this, "seed", desc("The search's random seed"),
                        init(defaultSeed)};
};

} // namespace

void buildSubgraphTunePipeline(OpPassManager &manager,
                               const SubgraphTuneOptions &options) {
  manager.addPass(createInlineSubgraphs());
  manager.addPass(createSetInputShapes({options.inputShape}));
  manager.addPass(createInferShapes());
  manager.addPass(createTraceDynamicShapes());
  manager.addPass(createFindFusions());
  manager.addPass(createSuggestRewrites({options.target, options.threads}));
  manager.addPass(createFoldMatMulOperands());
  manager.addPass(createPartition({options.target, options.threads}));
  manager.addPass(createPriceFusions({options.target, options.threads}));
  manager.addPass(createTune({options.target, options.threads, options.bank,
                              options.budget, options.strategy, options.seed}));
  manager.addPass(createEmit(
      {options.target, options.threads, options.bank, options.report}));
}

void registerPasses() {
  registerAscendPasses();
  PassPipelineRegistration<SubgraphTuneFlags>(
      "subgraph-tune",
      "Analyse, partition and tune a graph, and write the bank and the report",
      [](OpPassManager &manager, const SubgraphTuneFlags &flags) {
        buildSubgraphTunePipeline(
            manager, {flags.target, flags.threads, flags.inputShape, flags.bank,
                      flags.report, flags.budget, flags.strategy, flags.seed});
      });
}

} // namespace aoe
