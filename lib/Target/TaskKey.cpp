// Keys outlive releases, so they are spelt here rather than by MLIR's printer.

#include "aoe/Target/Subgraphs.h"

#include "aoe/Dialect/Ascend/Constants.h"
#include "aoe/Dialect/Ascend/Operators.h"
#include "aoe/Support/Text.h"

#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace aoe::ascend;

namespace aoe {

static std::string spellElements(DenseElementsAttr elements) {
  TensorFacts facts = TensorFacts::ofConstant(elements);
  if (facts.values)
    return formatDims(*facts.values);
  return fmt::format("[{}]", fmt::join(facts.floats, ", "));
}

/// Empty for a value that means the same as leaving the attribute out.
static std::string spellAttribute(Attribute attribute) {
  auto keyword = [](auto choice) {
    return stringifyEnum(choice.getValue()).str();
  };
  return TypeSwitch<Attribute, std::string>(attribute)
      .Case([](UnitAttr) { return "1"; })
      .Case([](IntegerAttr number) { return std::to_string(number.getInt()); })
      .Case([](FloatAttr number) {
        return fmt::to_string(float(number.getValueAsDouble()));
      })
      .Case([](DenseI64ArrayAttr list) {
        return fmt::to_string(fmt::join(list.asArrayRef(), ":"));
      })
      .Case<PadKindAttr, ResizeKindAttr, AutoPadAttr, CoordinatesAttr,
            RoundingAttr, KernelKindAttr>(keyword)
      // The other kinds are part of the operator's name, and opaque operators
      // are never tuned.
      .Default([](Attribute) { return ""; });
}

static std::string spellAttributes(Operation *op) {
  auto attributes =
      dyn_cast_or_null<DictionaryAttr>(op->getPropertiesAsAttribute());
  if (!attributes || isa<OpaqueOp>(op))
    return "";
  std::string text;
  for (NamedAttribute attribute : attributes) {
    std::string value = spellAttribute(attribute.getValue());
    if (!value.empty() && attribute.getName() != "shaped_like" &&
        !(attribute.getName() == "groups" && value == "1"))
      text += fmt::format(" {}={}", attribute.getName().strref(), value);
  }
  return text;
}

/// How a dump or a profile stored the tensors, unless that was as they are.
static std::string spellOrigin(Operation *op) {
  OriginAttr origin = getOrigin(op);
  if (!origin)
    return "";
  std::string text = origin.getAiCpu() ? " on the AI CPU" : "";
  if (hasBlockedFormats(origin))
    text += fmt::format(" stored as {} to {}", origin.getInputFormats(),
                        origin.getOutputFormats());
  return text;
}

TaskIdentity identifyByStructure(SubgraphOp subgraph, StringRef target,
                                 TypeMapping compiledType) {
  auto spellType = [&](Value value) { return formatType(compiledType(value)); };
  auto spellLayout = [](Layout layout) {
    return layout == Layout::RowMajor ? "" : " " + stringifyEnum(layout).str();
  };
  std::vector<std::string> parts{taskKeyVersion.str(), target.str()};
  DenseMap<Value, std::string> names;
  auto define = [&](Value value) {
    return names[value] = fmt::format("${}", names.size());
  };
  auto spellOperands = [&](Operation *op) {
    std::vector<std::string> operands;
    for (Value operand : op->getOperands()) {
      DenseElementsAttr elements = getConstantElements(operand);
      operands.push_back(elements ? spellType(operand) + spellElements(elements)
                                  : names[operand]);
    }
    return fmt::to_string(fmt::join(operands, ", "));
  };

  for (auto [index, argument] :
       llvm::enumerate(subgraph.getBody().getArguments()))
    parts.push_back(
        fmt::format("{}={}{}{}", define(argument), spellType(argument),
                    spellLayout(subgraph.getOperandLayout(index)),
                    isFixed(subgraph.getOperand(index)) ? " fixed" : ""));
  for (Operation *op : subgraph.getOperators()) {
    std::string text =
        fmt::format("{}({}){}{}", getOperatorName(op), spellOperands(op),
                    spellAttributes(op), spellOrigin(op));
    for (Value result : op->getResults())
      text += fmt::format(" -> {}={}", define(result), spellType(result));
    parts.push_back(text);
  }
  parts.push_back("out " + spellOperands(subgraph.getBody().getTerminator()));
  for (unsigned index = 0; index < subgraph.getNumResults(); ++index)
    parts.back() += spellLayout(subgraph.getResultLayout(index));

  if (std::optional<Residence> residence = subgraph.getWeightsIn())
    parts.push_back("weights in " + stringifyEnum(*residence).str());

  Operation *main = subgraph.getMainOperator();
  TaskIdentity identity{fmt::to_string(fmt::join(parts, "; ")),
                        getOperatorName(main)};
  for (Value operand : main->getOperands())
    identity.inputs.push_back(spellType(operand));
  if (isa<MatMulOp, ConvOp, ConvTransposeOp>(main))
    identity.inputs.resize(2);
  return identity;
}

} // namespace aoe
