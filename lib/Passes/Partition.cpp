#include "Grouping.h"

#include "aoe/Passes/PassSupport.h"
#include "aoe/Target/Subgraphs.h"

using namespace mlir;
using namespace aoe::ascend;

namespace aoe {
#define GEN_PASS_DEF_PARTITION
#include "aoe/Passes/Passes.h.inc"

namespace {

std::vector<Group> planKernels(ArrayRef<Operation *> operators,
                               const Target &target) {
  DenseSet<Operation *> unplaced(operators.begin(), operators.end());
  std::vector<Group> kernels;
  // Products choose first, since an epilogue is nearly free in their kernels.
  for (bool onlyProducts : {true, false}) {
    for (Operation *seed : operators) {
      if (!unplaced.contains(seed) ||
          (onlyProducts && !isa<MatMulOp, ConvOp>(seed)))
        continue;
      kernels.push_back(
          growGroup(seed, [&](ArrayRef<Operation *> kernel, Operation *next) {
            return unplaced.contains(next) && target.canExtend(kernel, next);
          }));
      for (Operation *op : kernels.back())
        unplaced.erase(op);
    }
  }
  return kernels;
}

class Partition : public impl::PartitionBase<Partition> {
public:
  using Base::Base;

  void runOnOperation() override {
    auto partitionAll = [&](Target &hardware, ArrayRef<Graph> graphs) -> Error {
      for (Graph graph : graphs) {
        AOE_TRY(Group operators, listKernelOperators(graph));
        llvm::erase_if(operators,
                       [&, entersBodies = hardware.getTraits().compilesBodies](
                           Operation *op) {
                         return entersBodies ? op->getNumRegions() > 0
                                             : op->getParentOp() != graph;
                       });
        for (const Group &kernel : planKernels(operators, hardware)) {
          outlineSubgraph(kernel);
          ++created;
        }
        graph.walk([](ConstantOp constant) {
          if (constant->use_empty())
            constant.erase();
        });
        hardware.assignLayouts(graph);
      }
      return Error::success();
    };
    if (failed(withTarget(getOperation(), target, {threads, socConfig},
                          partitionAll)))
      signalPassFailure();
  }
};

} // namespace
} // namespace aoe
