// The list of rules, and what rules of several subjects need.

#include "Rules.h"

#include "../../Excerpt.h"

#include "aoe/Export/Onnx.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace aoe::ascend;

namespace aoe::rewrite {

ArrayRef<Rule> getRules() {
  static const Rules rules = [] {
    Rules all;
    // A rule comes before any that would take its pattern apart.
    for (auto list :
         {listShapeRules, listElementwiseRules, listTransposeRules,
          listAiCpuRules, listNarrowingRules, listMatMulRules, listFusionRules,
          listAttentionRules, listSlicingRules, listConvolutionRules})
      llvm::append_range(all, list());
    return all;
  }();
  return rules;
}

/// Returns whether the list has "all".
static Expected<bool> readNames(StringRef option, StringRef list,
                                std::set<std::string> &names) {
  bool hasAll = false;
  auto known = llvm::map_to_vector(getRules(), std::mem_fn(&Rule::name));
  llvm::sort(known);
  for (StringRef name : llvm::split(list, ',')) {
    name = name.trim();
    if (llvm::is_contained(known, name))
      names.insert(name.str());
    else if (name == "all")
      hasAll = true;
    else if (name != "none" && !name.empty())
      return makeError("{}: there is no rule '{}'; choose from all, none, {}",
                       option, name, fmt::join(known, ", "));
  }
  return hasAll;
}

/// The exporter spells each op of the dialect for any opset, but not opaque
/// ones.
static int64_t findHighestOpset(Graph graph, int64_t opset) {
  constexpr int64_t wanted = 17;
  constexpr int64_t firstStable = 11;
  auto keepsMeaning = [&](Operation *op) {
    if (auto softmax = dyn_cast<SoftmaxOp>(op))
      return !softmax.getTrailing();
    auto opaque = dyn_cast<OpaqueOp>(op);
    return !opaque || !opaque.getDomain().empty() ||
           (opset >= firstStable &&
            llvm::is_contained(
                llvm::split("Constant CumSum DepthToSpace Einsum GatherND If "
                            "IsInf Loop "
                            "NonMaxSuppression NonZero OneHot ScatterElements "
                            "ScatterND SpaceToDepth TopK",
                            ' '),
                opaque.getOpType()));
  };
  bool isStuck = graph
                     .walk([&](Operation *op) {
                       return WalkResult(success(keepsMeaning(op)));
                     })
                     .wasInterrupted();
  return isStuck ? opset : std::max(opset, wanted);
}

Expected<Plan> makePlan(Graph graph, const Target &target, StringRef chosen,
                        StringRef skipped, StringRef cannVersion) {
  Plan plan;
  Conditions &conditions = plan.conditions;
  conditions.target = target.getTraits();
  conditions.opset = getExportOpset(graph);
  conditions.highestOpset = findHighestOpset(graph, conditions.opset);
  AOE_TRY(conditions.cann, CannVersion::parse(cannVersion));
  std::set<std::string> unwanted;
  AOE_TRY(bool choosesAll, readNames("rules", chosen, conditions.namedRules));
  AOE_TRY(bool skipsAll, readNames("skip-rules", skipped, unwanted));
  for (const Rule &rule : getRules())
    if ((choosesAll || chosen.empty() ||
         conditions.namedRules.contains(rule.name.str())) &&
        !skipsAll && !unwanted.contains(rule.name.str()))
      plan.rules.push_back(rule);
  return plan;
}

bool isDeliverable(Graph graph) {
  auto source = graph->getParentOp()->getAttrOfType<SourceAttr>(attr::source);
  return (!source || source.getFormat() == "onnx" ||
          source.getFormat() == "mlir") &&
         getExportOpset(graph) >= oldestExportOpset &&
         !llvm::errorToBool(checkValuesAreDefined(graph));
}

bool hasAbsentWeights(Graph graph) {
  return graph
      .walk([](WeightOp weight) {
        return WalkResult(success(hasElements(weight)));
      })
      .wasInterrupted();
}

SmallVector<std::pair<Value, Value>, 2> listOrders(BinaryOp op) {
  SmallVector<std::pair<Value, Value>, 2> orders{{op.getLhs(), op.getRhs()}};
  if (isBinary(op, {BinaryKind::Add, BinaryKind::Mul}))
    orders.emplace_back(op.getRhs(), op.getLhs());
  return orders;
}

std::optional<Scaled> readScaled(Operation *op, Draft &draft) {
  if (!op || !isBinary(op, {BinaryKind::Mul, BinaryKind::Div}) ||
      !isa<FloatType>(elementOf(op->getResult(0))))
    return std::nullopt;
  for (auto [value, other] : listOrders(cast<BinaryOp>(op)))
    if (std::optional<double> number = draft.scalarOf(other);
        number && std::isnormal(*number) && rankOf(other) <= rankOf(value))
      return Scaled{value,
                    isBinary(op, {BinaryKind::Div}) ? 1 / *number : *number};
  return std::nullopt;
}

std::optional<Affine> readBatchNorm(BatchNormOp op, Draft &draft) {
  if (!llvm::all_of(op->getOperands().drop_front(), isStored))
    return std::nullopt;
  Affine affine{draft.elementsOf(op.getScale()),
                draft.elementsOf(op.getBias())};
  for (auto [scale, shift, mean, variance] :
       llvm::zip(affine.scale, affine.shift, draft.elementsOf(op.getMean()),
                 draft.elementsOf(op.getVariance()))) {
    scale /= std::sqrt(variance + op.getEpsilon());
    shift -= mean * scale;
  }
  return affine;
}

Value alongAxis(ArrayRef<double> values, Value like, int64_t axis,
                Draft &draft) {
  Extents shape(rankOf(like) - axis, 1);
  shape.front() = int64_t(values.size());
  return draft.constant(shape, like, values);
}

SmallVector<Operation *> growRegion(Operation *seed,
                                    function_ref<bool(Operation *)> belongs) {
  constexpr size_t mostOperators = 256;
  llvm::SetVector<Operation *> region;
  region.insert(seed);
  for (size_t next = 0; next < region.size();) {
    Operation *op = region[next++];
    SmallVector<Operation *> neighbours(op->getUsers());
    for (Value operand : op->getOperands())
      neighbours.push_back(operand.getDefiningOp());
    for (Operation *neighbour : neighbours)
      if (neighbour && region.size() < mostOperators &&
          !region.contains(neighbour) && isPlain(neighbour) &&
          neighbour->getNumResults() == 1 && belongs(neighbour))
        region.insert(neighbour);
  }
  SmallVector<Operation *> ops(region.getArrayRef());
  llvm::sort(ops, std::mem_fn(&Operation::isBeforeInBlock));
  return ops;
}

bool convertRegion(ArrayRef<Operation *> ops, Draft &draft,
                   function_ref<Value(OpOperand &)> enter,
                   function_ref<Value(Operation *, ArrayRef<Value>)> convert,
                   function_ref<Value(Value, Value)> leave) {
  SmallVector<Value> exits;
  for (Operation *op : ops)
    if (llvm::any_of(op->getUsers(), [&](Operation *user) {
          return !llvm::is_contained(ops, user);
        }))
      exits.push_back(op->getResult(0));
  DenseMap<Value, Value> converted;
  for (Operation *op : ops) {
    SmallVector<Value> operands;
    for (OpOperand &operand : op->getOpOperands()) {
      Value value = converted.lookup(operand.get());
      operands.push_back(value ? value : enter(operand));
      if (!isStored(operand.get()))
        converted[operand.get()] = operands.back();
    }
    converted[op->getResult(0)] = convert(op, operands);
  }
  for (Value exit : exits)
    draft.replace(exit, leave(converted[exit], exit));
  return true;
}

int64_t countMissing(int64_t size, bool fillsLines,
                     const Conditions &conditions) {
  constexpr int64_t sidesPerLine = 8;
  int64_t side = conditions.target.matrixAlignment;
  int64_t multiple = fillsLines && side > 1 ? sidesPerLine * side : side;
  return size > multiple ? roundUp(size, multiple) - size : 0;
}

std::string findObstacle(const Conditions &conditions, StringRef firstVersion,
                         Value input) {
  if (!conditions.target.hasTransformerKernels)
    return "we know of no such fused operator on this target";
  if (conditions.cann < llvm::cantFail(CannVersion::parse(firstVersion)))
    return fmt::format("its operator needs CANN {} or later", firstVersion);
  if (!isa<Float16Type, BFloat16Type, Float32Type>(elementOf(input)))
    return "its operator takes only fp16, bf16 and fp32";
  return conditions.allowsCustomNodes
             ? ""
             : "its operator is not standard ONNX, so it needs fused-ops=true";
}

Value addCustomNode(StringRef type, ArrayRef<Value> operands,
                    ArrayRef<NamedAttribute> attributes, Draft &draft) {
  while (!operands.back())
    operands = operands.drop_back();
  Extents absent;
  for (auto [index, operand] : llvm::enumerate(operands))
    if (!operand)
      absent.push_back(int64_t(index));
  return draft.add<OpaqueOp>(operands, [&](OpaqueOp op) {
    op.setOpType(type);
    op.setDomain(npuDomain);
    op.setOpset(1);
    op.setAbsentInputs(absent);
    if (!attributes.empty())
      op.setSourceAttributesAttr(draft.types.getDictionaryAttr(attributes));
  });
}

} // namespace aoe::rewrite
