#include "Survey.h"

#include "aoe/Passes/Shapes/ShapePlan.h"

using namespace mlir;
using namespace aoe::ascend;

namespace aoe::plan {

#define AOE_PLAN_OPTION(Name) extern const OptionKind option##Name;
#include "OptionList.inc"
#undef AOE_PLAN_OPTION

static std::vector<Case> listCases(const Subject &subject) {
  std::vector<Case> cases;
  if (!subject.isOperatorList)
    for (Graph graph :
         getActiveGraphs(subject.tuned).value_or(SmallVector<Graph>()))
      cases.push_back(describeCase(graph));
  return cases;
}

Survey::Survey(Subject given, const report::Result &result)
    : subject(std::move(given)), result(result), cases(listCases(subject)),
      pricer(subject, cases) {}

Error Survey::collectOptions() {
  AOE_TRY(cann, CannVersion::parse(subject.tuning.cannVersion));
  if (result.target != "host") {
    AOE_TRY(chip, npu::resolveChip(result.target, subject.tuning.socConfig));
  }
  std::map<int, std::pair<StringRef, OptionKind>> kinds{
#define AOE_PLAN_OPTION(Name) {option##Name.order, {#Name, option##Name}},
#include "OptionList.inc"
#undef AOE_PLAN_OPTION
  };
  for (const auto &[file, kind] : llvm::make_second_range(kinds)) {
    Error error = kind.propose(*this);
    if (!error)
      continue;
    if (kind.readsUserInput)
      return error;
    std::string name = llvm::convertToSnakeFromCamelCase(file);
    llvm::replace(name, '_', '-');
    absent.push_back({name, toString(std::move(error))});
  }
  return Error::success();
}

static std::string explainLack(const Survey &survey, const Facts &facts) {
  if (survey.chip && !facts.series.empty() &&
      !llvm::is_contained(facts.series, survey.chip->series))
    return message("plans:chip-lacks-it", survey.chip->name);
  if (!facts.firstCann.empty() && survey.cann.isBefore(facts.firstCann))
    return message("plans:needs-newer-cann", facts.firstCann,
                   survey.subject.tuning.cannVersion);
  for (StringRef flag : facts.decidingFlags)
    if (!survey.subject.baseline.flags.get(flag).empty())
      return message("plans:user-decided", flag);
  return "";
}

bool Survey::admits(const Facts &facts) {
  if (facts.targets == (isForHost() ? Facts::Ascend : Facts::Host) ||
      (subject.isOperatorList && facts.name != "bank"))
    return false;
  std::string reason = explainLack(*this, facts);
  if (!reason.empty())
    absent.push_back({facts.name.str(), reason});
  return reason.empty();
}

Error Survey::decline(const Facts &facts, std::string reason) {
  absent.push_back({facts.name.str(), std::move(reason)});
  return Error::success();
}

Option &Survey::add(const Facts &facts) {
  Option &option = options.emplace_back();
  option.name = facts.name;
  option.summary = message("plans:option." + option.name);
  option.spread = facts.spread;
  option.isClaimed =
      chip && llvm::is_contained(facts.fittedSeries, chip->series);
  for (const Citation &citation : facts.evidence)
    if (chip)
      option.evidence.push_back(
          {message(citation.finding), citation.source.str()});
  return option;
}

std::string Survey::getPlanPath(StringRef name) const {
  return makeAbsolute(joinPath(joinPath(subject.tuning.report, "plans"), name));
}

Expected<Setting> Survey::writeFlagFile(StringRef flag, StringRef name,
                                        StringRef contents) const {
  std::string path = getPlanPath(name);
  AOE_CHECK(createFolder(llvm::sys::path::parent_path(path)));
  AOE_CHECK(writeFile(path, contents));
  return Setting{flag.str(), path, /*namesFile=*/true};
}

bool Survey::hasOperator(function_ref<bool(Operation *)> test) const {
  return getModelGraph(subject.prepared)
      .walk([&](Operation *op) { return WalkResult(failure(test(op))); })
      .wasInterrupted();
}

bool Survey::hasKnownShapes() const {
  return llvm::none_of(cases, [](const Case &each) {
    return llvm::any_of(each.shapes, [](const InputShape &shape) {
      return ShapedType::isDynamicShape(shape.sizes);
    });
  });
}

bool Survey::hasGears() const {
  return ShapeFlags::from(subject.tuning).hasGears();
}

bool Survey::isStatic() const {
  return hasKnownShapes() && !hasGears() &&
         !StringRef(subject.tuning.inputShape).contains('~');
}

bool Survey::isInaccurate() const {
  return result.precision.errorBefore.value_or(0) >
         subject.wishes.goal.tolerance;
}

bool Survey::dependsOnData() const {
  return std::ranges::count(result.dynamicDims,
                            stringifyEnum(DynamicCause::Data).str(),
                            &report::DynamicDim::cause) > 0;
}

int64_t Survey::getBatch() const {
  if (cases.empty() || cases.front().shapes.empty() || !isStatic())
    return 1;
  auto sizes =
      llvm::map_to_vector(cases.front().shapes, [](const InputShape &shape) {
        return shape.sizes.empty() ? 1 : shape.sizes.front();
      });
  return llvm::all_equal(sizes) ? std::max<int64_t>(sizes.front(), 1) : 1;
}

double Survey::perCall(double totalUs) const {
  int64_t calls = 0;
  for (const Case &each : cases)
    calls += each.calls;
  return totalUs / double(std::max<int64_t>(calls, 1));
}

double Survey::getBaselineUs() const {
  // Without an export of its own, the baseline has the rewrites already.
  return perCall(result.total.baselineUs -
                 (subject.exported.path.empty() ? result.total.rewritesUs : 0));
}

bool Survey::isAllowed(const Option &option) const {
  return !option.isIncomplete &&
         (option.permission.empty() ||
          llvm::is_contained(subject.wishes.goal.allowed, option.permission));
}

std::optional<size_t> Survey::findOption(StringRef name) const {
  auto found = std::ranges::find(options, name, &Option::name);
  return found == options.end()
             ? std::nullopt
             : std::optional(size_t(found - options.begin()));
}

} // namespace aoe::plan
