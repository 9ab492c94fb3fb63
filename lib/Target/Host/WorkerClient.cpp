#include "Worker.h"

#include "aoe/Dialect/Ascend/Constants.h"
#include "aoe/Support/Files.h"
#include "aoe/Support/Text.h"
#include "aoe/Target/Host/HostTarget.h"

#include "mlir/IR/Builders.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/Path.h"

using namespace mlir;
using namespace aoe::tuning;
namespace json = llvm::json;

namespace aoe::tuning {

// NOLINTNEXTLINE(readability-identifier-naming): LLVM finds it by this name.
static bool fromJSON(const json::Value &value, Measurement &measurement,
                     json::Path path) {
  json::ObjectMapper mapper(value, path);
  return mapper && mapper.map("samples_us", measurement.samplesUs) &&
         mapper.map("failure", measurement.failure);
}

} // namespace aoe::tuning

namespace aoe::host {
namespace {

/// A function that holds a copy of `subgraph`, with its fixed operands as
/// weights.
std::string printAlone(ascend::SubgraphOp subgraph) {
  OpBuilder builder(subgraph.getContext());
  Location location = builder.getUnknownLoc();
  OwningOpRef<func::FuncOp> function = func::FuncOp::create(
      location, "task",
      builder.getFunctionType(subgraph.getOperandTypes(), {}));
  builder.setInsertionPointToEnd(function->addEntryBlock());
  SmallVector<Value> operands(function->getArguments());
  for (auto [operand, original] : llvm::zip(operands, subgraph.getOperands()))
    if (ascend::isFixed(original))
      operand = ascend::WeightOp::create(builder, location, original.getType(),
                                         "", 0);
  builder.clone(*subgraph)->setOperands(operands);
  func::ReturnOp::create(builder, location);
  std::string text;
  llvm::raw_string_ostream stream(text);
  // The user's printing flags, such as eliding constants, must not apply.
  function->print(
      stream, OpPrintingFlags().enableDebugInfo(false).elideLargeElementsAttrs(
                  INT64_MAX));
  return text;
}

class WorkerRunner final : public Runner {
public:
  WorkerRunner(std::string graph, Machine machine, double operations,
               std::unique_ptr<ChildProcess> &worker)
      : graph(std::move(graph)), machine(std::move(machine)), worker(worker),
        // The reference interpreter is some hundred times slower than a kernel.
        timeoutSeconds(60 + operations * 50e-9) {}

  Expected<std::vector<Measurement>> measure(ArrayRef<Schedule> schedules,
                                             Effort effort) override {
    AOE_CHECK(startWorker());
    Expected<std::vector<Measurement>> results = ask(schedules, effort);
    if (results)
      return results;
    worker.reset();
    std::string failure = toString(results.takeError());
    if (schedules.size() == 1)
      return std::vector<Measurement>{{{}, failure}};
    // Only one at a time shows which schedule is to blame.
    std::vector<Measurement> separate;
    for (const Schedule &schedule : schedules) {
      AOE_TRY(std::vector<Measurement> alone, measure(schedule, effort));
      separate.push_back(alone.front());
    }
    return separate;
  }

  std::string getDevice() const override { return machine.describe(); }
  std::string getToolchain() const override {
    return "aoe-mlir " AOE_VERSION ", LLVM " LLVM_VERSION_STRING;
  }

private:
  Error startWorker() {
    if (worker)
      return Error::success();
    return ChildProcess::spawn(findSiblingProgram(workerProgram))
        .moveInto(worker);
  }

  Expected<std::vector<Measurement>> ask(ArrayRef<Schedule> schedules,
                                         Effort effort) {
    json::Array list;
    for (const Schedule &schedule : schedules)
      list.push_back(toJson(schedule));
    json::Value request = json::Object{{"graph", graph},
                                       {"threads", machine.threads},
                                       {"schedules", std::move(list)},
                                       {"confirm", effort == Effort::Confirm}};
    AOE_TRY(std::string answer, worker->ask(printed(request), timeoutSeconds));
    AOE_TRY(auto results, json::parse<std::vector<Measurement>>(answer));
    if (results.size() != schedules.size())
      return makeError("the worker answered for {} of {} schedules",
                       results.size(), schedules.size());
    return results;
  }

  std::string graph;
  Machine machine;
  std::unique_ptr<ChildProcess> &worker;
  double timeoutSeconds;
};

} // namespace

std::unique_ptr<Runner> createRunner(ascend::SubgraphOp subgraph,
                                     const Machine &machine, double operations,
                                     std::unique_ptr<ChildProcess> &worker) {
  return std::make_unique<WorkerRunner>(printAlone(subgraph), machine,
                                        operations, worker);
}

} // namespace aoe::host
