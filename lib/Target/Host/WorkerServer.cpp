#include "aoe/Support/Text.h"
#include "aoe/Target/Host/Bench.h"
#include "aoe/Target/Host/HostTarget.h"

#include "mlir/Parser/Parser.h"

#include <iostream>

using namespace mlir;
using namespace aoe::tuning;
namespace json = llvm::json;

namespace aoe::host {
namespace {

struct Request {
  std::string graph;
  int64_t threads = 1;
  std::vector<Schedule> schedules;
  bool confirms = false;
};

// NOLINTNEXTLINE(readability-identifier-naming): LLVM finds it by this name.
bool fromJSON(const json::Value &value, Request &request, json::Path path) {
  json::ObjectMapper mapper(value, path);
  return mapper && mapper.map("graph", request.graph) &&
         mapper.map("threads", request.threads) &&
         mapper.map("schedules", request.schedules) &&
         mapper.map("confirm", request.confirms);
}

class Server {
public:
  explicit Server(int64_t threads)
      : machine(Machine::detect(threads)), pool(machine.threads) {
    context.loadDialect<ascend::AscendDialect, func::FuncDialect>();
  }

  json::Value answer(const Request &request) {
    Expected<Bench &> bench = getBench(request.graph);
    std::vector<Measurement> measurements =
        bench ? bench->measure(
                    request.schedules,
                    request.confirms ? Effort::Confirm : Effort::Screen, pool)
              : std::vector<Measurement>(request.schedules.size(),
                                         {{}, toString(bench.takeError())});
    json::Array list;
    for (const Measurement &measurement : measurements)
      list.push_back(
          json::Object{{"samples_us", measurement.samplesUs},
                       {"failure", toValidUtf8(measurement.failure)}});
    return list;
  }

private:
  /// Benches are kept, since the reference costs more than many trials do.
  Expected<Bench &> getBench(const std::string &graph) {
    if (auto found = benches.find(graph); found != benches.end())
      return *found->second;
    constexpr int64_t maxKeptBytes = int64_t{2} << 30;
    int64_t keptBytes = 0;
    for (const auto &[text, bench] : benches)
      keptBytes += bench->getBytes();
    if (keptBytes > maxKeptBytes)
      benches.clear();

    OwningOpRef<ModuleOp> module = parseSourceString<ModuleOp>(graph, &context);
    ascend::SubgraphOp subgraph;
    if (module)
      module->walk([&](ascend::SubgraphOp found) { subgraph = found; });
    if (!subgraph)
      return makeError("the request holds no subgraph");
    AOE_TRY(std::unique_ptr<Bench> bench, Bench::create(subgraph, machine));
    return *(benches[graph] = std::move(bench));
  }

  MLIRContext context{MLIRContext::Threading::DISABLED};
  Machine machine;
  ThreadPool pool;
  std::map<std::string, std::unique_ptr<Bench>> benches;
};

} // namespace

Error serveMeasurements() {
  std::optional<Server> server;
  for (std::string line; std::getline(std::cin, line);) {
    AOE_TRY(Request request, json::parse<Request>(line));
    if (!server)
      server.emplace(request.threads);
    llvm::outs() << server->answer(request) << '\n';
    llvm::outs().flush();
  }
  return Error::success();
}

} // namespace aoe::host
