#include "aoe/Target/Ascend/AscendTarget.h"

#include "Delivery.h"
#include "Problems.h"

#include "aoe/Dialect/Ascend/Operators.h"
#include "aoe/Target/Subgraphs.h"

using namespace mlir;
using namespace aoe::ascend;

namespace aoe::npu {
namespace {

constexpr const char *variantsOf910B =
    "Today's 910B chips are Ascend910B1, Ascend910B2, Ascend910B3 and "
    "Ascend910B4, and Ascend910B is the 30-core chip of the first generation. "
    "To find yours, run 'npu-smi info' and put 'Ascend' before its Name, or "
    "call torch_npu.npu.get_device_name().";

bool worksByElement(Operation *op) {
  auto kernel = dyn_cast<KernelOp>(op);
  if (!kernel)
    return isElementwise(op) || isa<QuantizeOp, DequantizeOp>(op);
  // A node that the compiler has fused is a whole kernel already.
  OriginAttr origin = getOrigin(op);
  return kernel.getKind() == KernelKind::Elementwise &&
         op->getNumResults() == 1 && !(origin && origin.getFused());
}

class AscendTarget final : public Target {
public:
  explicit AscendTarget(const Chip &chip) : chip(chip) {}

  std::string getName() const override { return chip.name.str(); }

  TargetTraits getTraits() const override {
    return {
        .description = fmt::format("{} cube cores at {} MHz", chip.cubeCores,
                                   chip.megahertz),
        .source = TimeSource::Predicted,
        .basis = chip.is910B
                     ? "Times are predicted by an analytic model. Nothing here "
                       "has run on "
                       "an Ascend device."
                     : "Times are predicted by an analytic model that is "
                       "uncalibrated for "
                       "this chip. Nothing here has run on an Ascend device.",
        .matrixAlignment = cubeSide,
        .hasAiCpu = true,
        .compilesBodies = true,
        .warning = chip.name == "Ascend910B"
                       ? fmt::format("The name 'Ascend910B' is ambiguous. {}",
                                     variantsOf910B)
                       : ""};
  }

  Fit fits(DeviceAttr device) const override {
    // Newer tools call the whole 910B family by its short name.
    if (device.getChip().equals_insensitive("Ascend910B") &&
        chip.name.starts_with("Ascend910B"))
      return Fit::Possible;
    if (!device.getChip().empty())
      return device.getChip().equals_insensitive(chip.name) ? Fit::Exact
                                                            : Fit::None;
    constexpr double clockTolerance = 25;
    auto isClock = [&](double megahertz) {
      return std::abs(double(device.getMegahertz()) - megahertz) <=
             clockTolerance;
    };
    if ((device.getMegahertz() > 0 && !isClock(chip.megahertz) &&
         !isClock(chip.otherMegahertz)) ||
        device.getCubeCores() > chip.cubeCores ||
        device.getVectorCores() > (chip.is910B ? chip.vectorCores : 0))
      return Fit::None;
    return device.getCubeCores() == chip.cubeCores ||
                   device.getVectorCores() == chip.vectorCores
               ? Fit::Exact
               : Fit::Possible;
  }

  /// What CANN fuses by itself: elementwise operators into a convolution, into
  /// each other, and into a reduction that ends the kernel.
  bool canExtend(ArrayRef<Operation *> kernel, Operation *next) const override {
    if (isa<ConvOp>(kernel.front()))
      return (worksByElement(next) || isa<BatchNormOp>(next)) &&
             haveOneShape(next->getResult(0), kernel.front()->getResult(0));
    return worksByElement(kernel.back()) &&
           (worksByElement(next) || isa<ReduceOp>(next));
  }

  double predictLaunchUs() const override { return vectorLaunchUs; }

  double predictTransferUs(Value value) const override {
    return chip.predictStreamUs(getCompiledBytes(value));
  }

  TaskIdentity identify(SubgraphOp subgraph) const override {
    TaskIdentity identity =
        identifyByStructure(subgraph, chip.name, getCompiledType);
    std::optional<CubeProblem> problem = readCubeProblem(subgraph);
    if (problem && problem->kind == CubeProblem::Kind::BatchMatMul)
      identity.op = "BatchMatMul";
    if (!problem || problem->kind != CubeProblem::Kind::MatMul ||
        !problem->isPlain)
      return identity;
    // Products that ATC compiles alike are one task, whatever their batch axes.
    Type element = getCompiledType(subgraph.getMainOperator()->getResult(0))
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
  registerAmbiguousTarget("910B", variantsOf910B);
  for (const Chip &chip : getChips())
    registerTarget(chip.name, [&chip](const TargetOptions &) {
      return std::make_unique<AscendTarget>(chip);
    });
}

} // namespace aoe::npu
