#include "aoe/Target/Host/HostTarget.h"

#include "CostModel.h"
#include "Layouts.h"
#include "Worker.h"

#include "aoe/Dialect/Ascend/Constants.h"
#include "aoe/Target/Subgraphs.h"

using namespace mlir;
using namespace aoe::ascend;

namespace aoe::host {
namespace {

class HostTarget final : public Target {
public:
  explicit HostTarget(int64_t threads) : machine(Machine::detect(threads)) {}

  std::string getName() const override { return targetName.str(); }

  TargetTraits getTraits() const override {
    return {.description = machine.describe(),
            .source = TimeSource::Measured,
            .basis = "Kernels are measured on this machine one at a time, with "
                     "cold weights. "
                     "The savings of fusions and rewrites are predicted."};
  }

  bool canExtend(ArrayRef<Operation *> kernel, Operation *next) const override {
    return canJoinKernel(kernel.front(), next);
  }

  void assignLayouts(Graph graph) const override { host::assignLayouts(graph); }

  double predictLaunchUs() const override { return launchUs; }

  double predictTransferUs(Value value) const override {
    return double(getTensorBytes(cast<TensorType>(value.getType()))) /
           (farBytesPerCycle * cyclesPerUs * double(machine.threads));
  }

  TaskIdentity identify(SubgraphOp subgraph) const override {
    return identifyHostTask(subgraph, machine);
  }

  Expected<tuning::Task> createTask(SubgraphOp subgraph) override {
    AOE_TRY(KernelSpec spec, readKernelSpec(subgraph));
    tuning::Task task = createKernelTask(spec, machine);
    task.runner =
        createRunner(subgraph, machine,
                     task.model->predictUs(task.space->getDefault()), worker);
    return task;
  }

  Expected<Shipment> deliver(ArrayRef<SubgraphOp> subgraphs,
                             std::optional<StringRef>) const override {
    Shipment shipment;
    for (SubgraphOp subgraph : subgraphs)
      shipment.verdicts.push_back(
          subgraph.getScheduleAttr()
              ? DeliveryVerdict{Delivery::Bank, "aoe-run takes it from the "
                                                "bank or the tuned IR"}
              : DeliveryVerdict{Delivery::Advice, "there is no schedule"});
    return shipment;
  }

private:
  Machine machine;
  std::unique_ptr<ChildProcess> worker;
};

} // namespace

TaskIdentity identifyHostTask(SubgraphOp subgraph, const Machine &machine) {
  return identifyByStructure(
      subgraph, fmt::format("{} {}", targetName.str(), machine.describe()),
      [](Value value) { return cast<TensorType>(value.getType()); });
}

void registerHostTarget() {
  registerTarget(targetName, [](const TargetOptions &options) {
    return std::make_unique<HostTarget>(options.threads);
  });
}

} // namespace aoe::host
