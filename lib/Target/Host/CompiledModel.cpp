#include "aoe/Target/Host/CompiledModel.h"

#include "Packing.h"

#include "aoe/Dialect/Ascend/Operators.h"
#include "aoe/Target/Host/HostTarget.h"
#include "aoe/Target/Subgraphs.h"

#include <deque>

using namespace mlir;
using namespace aoe::ascend;

namespace aoe::host {

using KernelMap = DenseMap<Operation *, std::shared_ptr<Kernel>>;

static Error atSubgraph(Operation *subgraph, Error error) {
  return inContext(
      fmt::format("cannot compile '{}'", getNodeNames(subgraph).front()),
      std::move(error));
}

/// Compiles each distinct task and schedule once.
static Expected<KernelMap> compileKernels(Graph graph, const Machine &machine) {
  std::deque<KernelSpec> specs;
  std::vector<Kernel::Request> requests;
  std::vector<SmallVector<Operation *>> users;
  std::map<std::pair<std::string, std::optional<tuning::Schedule>>, size_t>
      requestOf;
  for (SubgraphOp subgraph : graph.getOps<SubgraphOp>()) {
    Expected<KernelSpec> spec = readKernelSpec(subgraph);
    // The interpreter can stand in, unless it would misread a layout.
    if (!spec && subgraph.getLayoutsAttr())
      return atSubgraph(subgraph, spec.takeError());
    if (llvm::errorToBool(spec.takeError()))
      continue;
    std::optional<tuning::Schedule> schedule = getSchedule(subgraph);
    auto [entry, isNew] = requestOf.try_emplace(
        {identifyHostTask(subgraph, machine).key, schedule}, requests.size());
    if (isNew) {
      requests.push_back(
          {&specs.emplace_back(*spec),
           schedule ? *schedule
                    : createKernelTask(*spec, machine).space->getDefault()});
      users.emplace_back();
    }
    users[entry->second].push_back(subgraph);
  }
  KernelMap kernels;
  Error errors = Error::success();
  for (auto [places, kernel] :
       llvm::zip(users, Kernel::compileAll(requests, machine))) {
    if (!kernel)
      errors = joinErrors(std::move(errors),
                          atSubgraph(places.front(), kernel.takeError()));
    else
      for (Operation *place : places)
        kernels[place] = *kernel;
  }
  AOE_CHECK(std::move(errors));
  return kernels;
}

Expected<std::unique_ptr<CompiledModel>>
CompiledModel::compile(Graph graph, const Machine &machine) {
  std::unique_ptr<CompiledModel> model(
      new CompiledModel(graph, machine.threads));
  AOE_TRY(KernelMap kernels, compileKernels(graph, machine));
  AOE_CHECK(model->listSteps(kernels));
  AOE_CHECK(model->planBuffers());
  return model;
}

size_t CompiledModel::slotOf(Value value) {
  auto [entry, isNew] = slots.try_emplace(value, values.size());
  if (isNew)
    values.emplace_back();
  return entry->second;
}

/// Evaluates what is the same in every run now, and lists the rest.
Error CompiledModel::listSteps(const KernelMap &kernels) {
  auto slotsOf = [&](ValueRange range) {
    return llvm::map_to_vector(range,
                               [&](Value value) { return slotOf(value); });
  };
  slotsOf(graph.getArguments());
  for (Operation &op : graph.front().without_terminator()) {
    Step step{&op, slotsOf(op.getOperands()), slotsOf(op.getResults()),
              kernels.lookup(&op)};
    bool isKnown = llvm::all_of(
        step.operands, [&](size_t slot) { return bool(values[slot]); });
    if (isKnown && !step.kernel) {
      AOE_CHECK(interpret(step));
      continue;
    }
    if (auto operand =
            step.kernel ? step.kernel->getPrepackedOperand() : std::nullopt) {
      Tensor &source = values[step.operands[*operand]];
      AOE_TRY(step.packed, allocateFloats(step.kernel->getPackedFloats(),
                                          graph.getContext()));
      step.kernel->pack(pool, source.floats(), step.packed.floats());
      // Unmapping the source keeps a model from holding its weights twice.
      if (op.getOperand(*operand).hasOneUse() &&
          cast<SubgraphOp>(op).getBody().getArgument(*operand).hasOneUse())
        source = Tensor();
    }
    steps.push_back(std::move(step));
  }
  return Error::success();
}

/// Gives each kernel's result a buffer that no living value uses.
Error CompiledModel::planBuffers() {
  std::vector<size_t> lastUse(values.size(), 0);
  for (Value output : graph.front().getTerminator()->getOperands())
    lastUse[slotOf(output)] = steps.size();
  for (size_t index = steps.size(); index-- > 0;) {
    const Step &step = steps[index];
    // A view lives in its operand's buffer.
    size_t until =
        isView(step.op) ? std::max(index, lastUse[step.results[0]]) : index;
    for (size_t slot : step.operands)
      lastUse[slot] = std::max(lastUse[slot], until);
  }

  struct Buffer {
    int64_t floats;
    size_t busyUntil;
    SmallVector<Value> tenants;
  };
  std::vector<Buffer> buffers;
  int64_t scratchFloats = 0;
  for (auto [index, step] : llvm::enumerate(steps)) {
    if (!step.kernel)
      continue;
    scratchFloats = std::max(scratchFloats, step.kernel->getScratchFloats());
    Value result = step.op->getResult(0);
    int64_t floats = typeOf(result).getNumElements();
    Buffer *best = nullptr;
    for (Buffer &buffer : buffers)
      if (buffer.busyUntil < index &&
          (!best ||
           std::abs(buffer.floats - floats) < std::abs(best->floats - floats)))
        best = &buffer;
    if (!best)
      best = &buffers.emplace_back();
    best->floats = std::max(best->floats, floats);
    best->busyUntil = std::max(index, lastUse[slotOf(result)]);
    best->tenants.push_back(result);
  }
  for (const Buffer &buffer : buffers) {
    AOE_TRY(Tensor memory, allocateFloats(buffer.floats, graph.getContext()));
    for (Value tenant : buffer.tenants)
      values[slotOf(tenant)] =
          memory.viewAs(cast<RankedTensorType>(tenant.getType()));
  }
  return allocateFloats(scratchFloats, graph.getContext()).moveInto(scratch);
}

Error CompiledModel::interpret(const Step &step) {
  Tensors operands = llvm::map_to_vector<2>(
      step.operands, [&](size_t slot) { return values[slot]; });
  AOE_TRY(Tensors results, evaluate(step.op, operands));
  for (auto [slot, result] : llvm::zip(step.results, results)) {
    // Only views are planned to outlive their operand's last reader.
    bool isAlias =
        !isView(step.op) && llvm::any_of(operands, [&](const Tensor &operand) {
          return operand.data() == result.data();
        });
    AOE_TRY(values[slot], isAlias ? result.clone() : Expected<Tensor>(result));
  }
  return Error::success();
}

Expected<Tensors> CompiledModel::run(ArrayRef<Tensor> inputs) {
  if (inputs.size() != graph.getNumArguments())
    return makeError("the model has {} inputs, but got {}",
                     graph.getNumArguments(), inputs.size());
  for (auto [argument, input] : llvm::zip(graph.getArguments(), inputs)) {
    if (input.getType() != argument.getType())
      return makeError("input '{}' must be {}, but is {}",
                       getInputName(graph, argument.getArgNumber()),
                       formatType(typeOf(argument)),
                       formatType(input.getType()));
    values[slotOf(argument)] = input;
  }
  SmallVector<const float *, 16> operands;
  for (const Step &step : steps) {
    if (!step.kernel) {
      AOE_CHECK(interpret(step));
      continue;
    }
    operands.clear();
    for (size_t slot : step.operands)
      operands.push_back(values[slot].floats());
    step.kernel->run(pool, operands, step.packed.floats(),
                     values[step.results[0]].floats(), scratch.floats());
  }
  return llvm::map_to_vector<2>(
      graph.front().getTerminator()->getOperands(),
      [&](Value output) { return values[slotOf(output)]; });
}

} // namespace aoe::host
