#include "PassSupport.h"

#include "aoe/Dialect/Ascend/Specialize.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace aoe::ascend;

namespace aoe {
#define GEN_PASS_DEF_SETINPUTSHAPES
#include "aoe/Passes/Passes.h.inc"

namespace {

Expected<InputShape> parseEntry(StringRef entry) {
  // Names from TensorFlow have a colon of their own.
  auto [name, sizes] = entry.rsplit(':');
  if (!entry.contains(':') || name.trim().empty())
    return makeError("'{}' is not of the form name:size,size", entry);
  InputShape shape{name.trim().str()};
  if (sizes.trim().empty())
    return shape;
  for (StringRef text : llvm::split(sizes, ',')) {
    int64_t &size = shape.sizes.emplace_back();
    if (text.trim().getAsInteger(10, size) || size == 0 || size < -1)
      return makeError("the size '{}' in '{}' is not a positive number or -1",
                       text, entry);
    if (size == -1)
      size = ShapedType::kDynamic;
  }
  return shape;
}

Expected<std::vector<InputShape>> parseShapes(StringRef text) {
  std::vector<InputShape> shapes;
  for (StringRef entry : llvm::split(text, ';')) {
    if (entry.trim().empty())
      continue;
    AOE_TRY(InputShape shape, parseEntry(entry));
    if (llvm::any_of(shapes, [&](const InputShape &other) {
          return other.name == shape.name;
        }))
      return makeError("'{}' is given twice", shape.name);
    shapes.push_back(shape);
  }
  return shapes;
}

Error specializeAll(ModuleOp module, StringRef text) {
  AOE_TRY(std::vector<InputShape> shapes, parseShapes(text));
  if (shapes.empty())
    return Error::success();
  for (Graph graph : llvm::to_vector(module.getOps<Graph>()))
    if (getOriginal(graph))
      graph.erase();
  for (Graph graph : llvm::to_vector(module.getOps<Graph>()))
    AOE_CHECK(specializeGraph(graph, shapes).takeError());
  return Error::success();
}

class SetInputShapes : public impl::SetInputShapesBase<SetInputShapes> {
public:
  using Base::Base;

  void runOnOperation() override {
    if (failed(getActiveGraphs(getOperation())))
      return signalPassFailure();
    if (Error error = specializeAll(getOperation(), inputShape)) {
      std::ignore =
          diagnose(getContext(), inContext("input-shape", std::move(error)));
      signalPassFailure();
    }
  }
};

} // namespace
} // namespace aoe
