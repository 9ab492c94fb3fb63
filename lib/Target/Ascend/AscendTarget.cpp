#include "aoe/Target/Ascend/AscendTarget.h"

#include "Delivery.h"
#include "Problems.h"

#include "aoe/Dialect/Ascend/Operators.h"
#include "aoe/Target/Subgraphs.h"

using namespace mlir;
using namespace aoe::ascend;

namespace aoe::npu {
namespace {

class AscendTarget final : public Target {
public:
  explicit AscendTarget(const Chip &chip) : chip(chip) {}

  std::string getName() const override { return chip.name.str(); }

  TargetTraits getTraits() const override {
    return {.description = fmt::format("{} cube cores at {} MHz",
                                       chip.cubeCores, chip.megahertz),
            .source = TimeSource::Predicted,
            .basis =
                chip.is910B
                    ? "Times are predicted by an analytic model. Nothing here "
                      "has run on "
                      "an Ascend device."
                    : "Times are predicted by an analytic model that is "
                      "uncalibrated for "
                      "this chip. Nothing here has run on an Ascend device.",
            .matrixAlignment = cubeSide,
            .hasAiCpu = true};
  }

  /// What CANN fuses by itself: elementwise operators into a convolution, into
  /// each other, and into a reduction that ends the kernel.
  bool canExtend(ArrayRef<Operation *> kernel, Operation *next) const override {
    if (isa<ConvOp>(kernel.front()))
      return (isElementwise(next) || isa<BatchNormOp>(next)) &&
             haveOneShape(next->getResult(0), kernel.front()->getResult(0));
    return isElementwise(kernel.back()) &&
           (isElementwise(next) || isa<ReduceOp>(next));
  }

  double predictLaunchUs() const override { return vectorLaunchUs; }

  double predictTransferUs(TensorType type) const override {
    return chip.predictStreamUs(getCompiledBytes(type));
  }

  TaskIdentity identify(SubgraphOp subgraph) const override {
    TaskIdentity identity =
        identifyByStructure(subgraph, chip.name, getCompiledType);
    std::optional<CubeProblem> problem = readCubeProblem(subgraph);
    if (problem && problem->kind == CubeProblem::Kind::BatchMatMul)
      identity.op = "BatchMatMul";
    if (!problem || problem->kind != CubeProblem::Kind::MatMul)
      return identity;
    // Products that ATC compiles alike are one task, whatever their batch axes.
    Type element =
        getCompiledType(typeOf(subgraph.getMainOperator()->getResult(0)))
            .getElementType();
    auto matrix = [&](int64_t rows, int64_t columns, bool isTransposed) {
      if (isTransposed)
        std::swap(rows, columns);
      return formatType(RankedTensorType::get({rows, columns}, element));
    };
    identity.inputs = {matrix(problem->m, problem->k, problem->transposeA),
                       matrix(problem->k, problem->n, problem->transposeB)};
    identity.key = fmt::format(
        "{}; {}; MatMul({}) ND transpose_a={:d} transpose_b={:d} bias={:d}",
        taskKeyVersion.str(), chip.name, fmt::join(identity.inputs, ", "),
        problem->transposeA, problem->transposeB, problem->hasBias);
    return identity;
  }

  Expected<tuning::Task> createTask(SubgraphOp subgraph) override {
    AOE_CHECK(checkRunsOnAiCore(subgraph));
    if (std::optional<CubeProblem> problem = readCubeProblem(subgraph))
      return createCubeTask(chip, *problem);
    return createVectorTask(chip, readVectorProblem(subgraph));
  }

  Expected<Shipment>
  deliver(ArrayRef<SubgraphOp> subgraphs,
          std::optional<StringRef> bankFolder) const override {
    return deliverTilings(chip, subgraphs, bankFolder);
  }

private:
  const Chip &chip;
};

} // namespace

void registerAscendTargets() {
  for (const Chip &chip : getChips())
    registerTarget(chip.name, [&chip](const TargetOptions &) {
      return std::make_unique<AscendTarget>(chip);
    });
}

} // namespace aoe::npu
