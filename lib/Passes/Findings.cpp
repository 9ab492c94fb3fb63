#include "Findings.h"

#include "Grouping.h"
#include "PassSupport.h"

#include "aoe/Dialect/Ascend/Operators.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace aoe::ascend;

namespace aoe {

/// One node may have become several ops, so nodes are counted by name.
using Names = llvm::SetVector<std::string, std::vector<std::string>,
                              std::set<std::string>>;

template <typename Attr>
static SmallVector<Attr> listOf(Operation *op, StringRef name) {
  auto list = op->getAttrOfType<ArrayAttr>(name);
  return list ? llvm::to_vector(list.getAsRange<Attr>()) : SmallVector<Attr>();
}

/// As in "input-shape=ids:batch,seq", for the user to put sizes in.
static std::string describeShapeOption(Graph graph) {
  std::vector<std::string> entries;
  for (BlockArgument input : graph.getArguments()) {
    TensorType type = typeOf(input);
    if (type.hasStaticShape())
      continue;
    std::vector<std::string> sizes;
    for (auto [axis, size] : llvm::enumerate(
             type.hasRank() ? type.getShape() : ArrayRef<int64_t>()))
      sizes.push_back(ShapedType::isStatic(size)
                          ? std::to_string(size)
                          : getInputSymbol(graph, input.getArgNumber(), axis));
    entries.push_back(
        fmt::format("{}:{}", getInputName(graph, input.getArgNumber()),
                    type.hasRank() ? llvm::join(sizes, ",") : "sizes"));
  }
  return fmt::format("input-shape={}", fmt::join(entries, ";"));
}

static std::string describeFix(Graph graph, DynamicCause cause) {
  switch (cause) {
  case DynamicCause::Input:
    return "give sizes in " + describeShapeOption(graph);
  case DynamicCause::Data:
    return "it depends on the data; pad to a fixed size in the model";
  case DynamicCause::Opaque:
    return "the operator is not modelled; declare its output's shape in the "
           "model";
  }
  llvm_unreachable("unhandled cause");
}

static void collectShapes(Graph graph, report::Result &result) {
  llvm::StringMap<Names> bySymbol;
  Names dynamic;
  graph.walk([&](ShapeFunctionOpInterface op) {
    for (StringAttr symbol : listOf<StringAttr>(op, attr::dynamic)) {
      bySymbol[symbol.getValue()].insert_range(getNodeNames(op));
      dynamic.insert_range(getNodeNames(op));
    }
    if (isa<OpaqueOp>(op) && !op->getParentOfType<OpaqueOp>())
      ++result.graph.opaqueOperators;
  });
  result.graph.dynamicOperators += int64_t(dynamic.size());
  for (DynamicDimAttr dim : listOf<DynamicDimAttr>(graph, attr::dynamicDims))
    result.dynamicDims.push_back({dim.getSymbol().str(), dim.getOrigin().str(),
                                  stringifyEnum(dim.getCause()).str(),
                                  int64_t(bySymbol[dim.getSymbol()].size()),
                                  describeFix(graph, dim.getCause())});
}

static report::TaskResult describeTask(const TaskGroup &group,
                                       const DeliveryVerdict &verdict) {
  SubgraphOp first = group.places.front();
  TuningAttr tuning = first.getTuningAttr();
  report::TaskResult task{.op = group.identity.op,
                          .key = group.identity.key,
                          .inputs = group.identity.inputs,
                          .status = stringifyEnum(tuning.getStatus()).str(),
                          .source = stringifyEnum(tuning.getSource()).str(),
                          .delivery = stringifyEnum(verdict.delivery).str(),
                          .deliveryReason = verdict.reason,
                          .note = tuning.getNote().str(),
                          .baselineUs = toMicroseconds(tuning.getBaselineNs()),
                          .bestUs = toMicroseconds(tuning.getBestNs()),
                          .trials = tuning.getTrials(),
                          .schedule =
                              getSchedule(first).value_or(tuning::Schedule())};
  for (SubgraphOp place : group.places)
    task.names.push_back(getNodeNames(place.getMainOperator()).front());
  for (Operation *op : first.getOperators())
    task.fusedOps.push_back(getOperatorName(op));
  return task;
}

static void addUp(report::Result &result, TimeSource source) {
  report::Total &total = result.total;
  for (const report::TaskResult &task : result.tasks) {
    total.baselineUs += task.getCount() * task.baselineUs;
    (task.delivery == stringifyEnum(Delivery::Bank) ? total.deliveredUs
                                                    : total.adviceUs) +=
        task.getCount() * (task.baselineUs - task.bestUs);
    if (task.isTimed() && task.source == stringifyEnum(TimeSource::Predicted))
      source = TimeSource::Predicted;
  }
  for (const report::Fusion &fusion : result.fusions)
    total.adviceUs += fusion.savingUs;
  for (const report::Suggestion &suggestion : result.suggestions)
    total.adviceUs += suggestion.savingUs;
  total.source = stringifyEnum(source);
}

report::Result collectFindings(ModuleOp module, ArrayRef<Graph> graphs,
                               const Target &target, ArrayRef<TaskGroup> tasks,
                               const Shipment &shipment) {
  TargetTraits traits = target.getTraits();
  report::Result result{.target = target.getName(),
                        .targetDescription = traits.description,
                        .basis = traits.basis,
                        .bankFiles = shipment.files};
  if (auto source = module->getAttrOfType<SourceAttr>(attr::source))
    result.graph = {source.getModel().str(), source.getFormat().str(),
                    source.getOperators()};
  if (auto search = module->getAttrOfType<SearchAttr>(attr::search))
    result.search = {search.getStrategy().str(), search.getSeed(),
                     search.getCutShort()};
  for (auto [group, verdict] : llvm::zip(tasks, shipment.verdicts))
    result.tasks.push_back(describeTask(group, verdict));
  for (const auto &[fusion, members] : collectFusions(graphs)) {
    Names names;
    for (Operation *op : members)
      names.insert_range(getNodeNames(op));
    result.fusions.push_back({stringifyEnum(fusion.getPattern()).str(),
                              names.takeVector(),
                              toMicroseconds(fusion.getSavingNs())});
  }
  for (Graph graph : graphs) {
    collectShapes(graph, result);
    for (SuggestionAttr suggestion :
         listOf<SuggestionAttr>(graph, attr::suggestions)) {
      auto names = suggestion.getOperators().getAsValueRange<StringAttr>();
      result.suggestions.push_back({suggestion.getRule().str(),
                                    {names.begin(), names.end()},
                                    toMicroseconds(suggestion.getSavingNs()),
                                    suggestion.getMessage().str()});
    }
  }
  addUp(result, traits.source);
  return result;
}

} // namespace aoe
