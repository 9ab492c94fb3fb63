// Gears for the shapes that the user has observed, in place of one large shape.

#include "Survey.h"

#include "aoe/Passes/Passes.h"
#include "aoe/Passes/Shapes/ShapePlan.h"

using namespace mlir;
using namespace aoe::ascend;

namespace aoe::plan {
namespace {

const Facts gearsFacts{
    .name = "gears",
    .decidingFlags = {"dynamic_batch_size", "dynamic_image_size",
                      "dynamic_dims", "input_shape_range", "insert_op_conf"},
    .spread = 0.1,
    .evidence = {{"plans:evidence.gears",
                  "Ascend/ModelZoo-PyTorch Bert_Base_Chinese_for_Pytorch"}}};

/// `inputShape` has a -1 for each size that a gear gives, or else the gears
/// give the model's own dynamic sizes.
Expected<std::vector<Case>> findGears(Survey &survey,
                                      const std::string &inputShape) {
  const Wishes &wishes = survey.subject.wishes;
  OwningOpRef<ModuleOp> module = ModuleOp(survey.subject.prepared).clone();
  std::string failure;
  ScopedDiagnosticHandler handler(module->getContext(), [&](Diagnostic &note) {
    if (note.getSeverity() == DiagnosticSeverity::Error && failure.empty())
      failure = describeDiagnostic(note);
  });
  PassManager passes(module->getContext());
  passes.addPass(createChooseGears({.inputShape = inputShape,
                                    .observedShapes = wishes.observedShapes,
                                    .gears = wishes.gears}));
  if (failed(passes.run(*module)))
    return errorFromText(failure);
  auto known =
      getListAttribute<SuggestionAttr>(survey.subject.prepared, attr::warnings);
  for (SuggestionAttr warning :
       getListAttribute<SuggestionAttr>(*module, attr::warnings)) {
    auto names = warning.getOperators().getAsValueRange<StringAttr>();
    if (!llvm::is_contained(known, warning))
      survey.warnings.push_back({.rule = warning.getRule().str(),
                                 .operators = {names.begin(), names.end()},
                                 .message = warning.getMessage().str()});
  }
  std::vector<Case> gears;
  for (Graph graph : module->getOps<Graph>())
    if (getOriginal(graph))
      gears.push_back(describeCase(graph));
  return gears;
}

/// The inputs' shapes, with -1 where the gears differ.
std::vector<InputShape> openDifferingSizes(ArrayRef<Case> gears) {
  std::vector<InputShape> open = gears.front().shapes;
  for (const Case &gear : gears)
    for (auto [shape, other] : llvm::zip(open, gear.shapes))
      for (auto [size, otherSize] : llvm::zip(shape.sizes, other.sizes))
        if (size != otherSize)
          size = ShapedType::kDynamic;
  return open;
}

void setGearFlags(ArrayRef<Case> gears, Settings &flags) {
  std::vector<InputShape> open = openDifferingSizes(gears);
  flags.set({"input_shape", spellShapes(open)});
  // ATC refuses a single gear, which is just a fixed shape.
  if (gears.size() == 1)
    return;
  std::vector<std::string> dims, batches;
  bool isBatch = true;
  for (const Case &gear : gears) {
    Extents sizes;
    for (auto [shape, given] : llvm::zip(open, gear.shapes))
      for (auto [axis, size] : llvm::enumerate(shape.sizes))
        if (ShapedType::isDynamic(size)) {
          sizes.push_back(given.sizes[axis]);
          isBatch &= axis == 0 && sizes.back() == sizes.front();
        }
    dims.push_back(formatGear(sizes));
    batches.push_back(std::to_string(sizes.front()));
  }
  if (isBatch)
    return flags.set({"dynamic_batch_size", llvm::join(batches, ",")});
  flags.set({"input_format", "ND"});
  flags.set({"dynamic_dims", llvm::join(dims, ";")});
}

Error proposeGears(Survey &survey) {
  const Subject &subject = survey.subject;
  if (!survey.admits(gearsFacts))
    return Error::success();
  if (subject.wishes.observedShapes.empty())
    return survey.decline(gearsFacts, message("plans:no-observed-shapes"));
  // With fixed sizes or ranges, the model's own dynamic axes are the open ones.
  StringRef given = subject.tuning.inputShape;
  bool opensAxes = given.contains("-1") && !given.contains('~');
  std::string shapes = opensAxes ? given.str() : "";
  if (survey.isStatic() && !given.empty() && survey.cases.size() == 1)
    shapes = spellShapes(survey.cases.front().shapes);
  AOE_TRY(std::vector<Case> gears, findGears(survey, shapes));
  Option &option = survey.add(gearsFacts);
  option.permission = gearsFacts.name;
  option.isClaimed = true;
  setGearFlags(gears, option.flags);
  option.need = message("plans:need.gears", gears.size(),
                        spellShapes(gears.back().shapes));
  option.gears = gears;
  option.reprice = [gears](Setup &setup) { setup.cases = gears; };
  return Error::success();
}

} // namespace

extern const OptionKind optionGears{170, proposeGears, /*readsUserInput=*/true};

} // namespace aoe::plan
