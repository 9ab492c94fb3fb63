#include "Edit.h"

#include "../Steps.h"

#include "aoe/Support/Rank.h"

using namespace mlir;
using namespace aoe::ascend;

namespace aoe::rewrite {

/// Ops are built as early as they can stand, so stored values must come first.
static void hoistStored(Graph graph) {
  Block &body = graph.front();
  SmallVector<Operation *> stored;
  for (Operation &op : body)
    if (isa<ConstantOp, WeightOp>(op) || op.hasAttr(attr::folded))
      stored.push_back(&op);
  for (Operation *op : llvm::reverse(stored))
    op->moveBefore(&body, body.begin());
}

/// Puts each stored value back before its first user, where it is mapped last.
static void sinkStored(Graph graph) {
  Block &body = graph.front();
  DenseSet<Operation *> placed;
  auto placeOperands = [&](auto &self, Operation *reader,
                           Operation *before) -> void {
    reader->walk([&](Operation *op) {
      for (Value operand : op->getOperands()) {
        Operation *source = operand.getDefiningOp();
        if (!source || source->getBlock() != &body ||
            !(isa<ConstantOp, WeightOp>(source) || isStored(operand)) ||
            !placed.insert(source).second)
          continue;
        self(self, source, before);
        source->moveBefore(before);
      }
    });
  };
  for (Operation *op : llvm::to_vector(llvm::make_pointer_range(body)))
    if (!op->hasAttr(attr::folded))
      placeOperands(placeOperands, op, op);
}

class Rewriter {
public:
  Rewriter(Graph graph, const Plan &plan, TimePredictor &predictor)
      : graph(graph), sized(graph, plan.shapes), plan(plan),
        conditions(plan.conditions), predictor(predictor), banned(plan.banned) {
  }

  Expected<Outcome> run() {
    AOE_CHECK(refresh());
    // Prices are local, so nothing else rules out a cycle.
    constexpr int mostRounds = 12;
    size_t known = SIZE_MAX;
    for (int round = 0; round < mostRounds && outcome.applied.size() != known;
         ++round) {
      known = outcome.applied.size();
      outcome.blocked.clear();
      AOE_CHECK(runRules(Rule::Tidying));
      if (outcome.applied.size() == known)
        AOE_CHECK(runRules(Rule::Paying));
    }
    sinkStored(graph);
    outcome.opset = conditions.opset;
    return outcome;
  }

private:
  Error refresh() {
    if (llvm::any_of(plan.rules, [](const Rule &rule) {
          return rule.name == "fold-constants";
        }))
      inlineKnownBranches(graph);
    eraseUnused(graph);
    hoistStored(graph);
    return sized.refresh();
  }

  /// Each rule is repeated, since a change can bring new shapes to light.
  Error runRules(Rule::Kind kind) {
    constexpr int mostSweeps = 256;
    for (const Rule &rule : plan.rules) {
      for (int sweeps = 0;
           rule.kind == kind && sweeps < mostSweeps && sweep(rule); ++sweeps)
        if (Error error = refresh())
          return inContext(
              fmt::format("the rule '{}' broke the graph", rule.name),
              std::move(error));
    }
    return Error::success();
  }

  bool sweep(const Rule &rule) {
    size_t known = outcome.applied.size();
    size_t blocked = outcome.blocked.size();
    ScopedDiagnosticHandler silence(graph.getContext(), [](Diagnostic &) {});
    for (Operation *op :
         llvm::to_vector(llvm::make_pointer_range(graph.front())))
      if (outcome.applied.size() < plan.mostChanges && op->getBlock() &&
          isPlain(op))
        tryRule(rule, op);
    for (Operation *op : std::exchange(unlinked, {}))
      op->destroy();
    if (outcome.applied.size() == known)
      return false;
    outcome.blocked.resize(blocked);
    return true;
  }

  /// The price of an edit that is worth making.
  std::optional<Price> appraise(const Rule &rule, Edit &edit) {
    constexpr double evenShare = 0.02;
    if (rule.kind == Rule::Paying && rule.accuracy != Rule::Exact &&
        !edit.hasStaticSizes())
      return std::nullopt;
    std::optional<Price> price = edit.predict(predictor);
    if (!price)
      return price;
    if (rule.kind == Rule::Tidying)
      return price->getSavingUs() >= -evenShare * price->beforeUs &&
                     !edit.addsOperators()
                 ? price
                 : std::nullopt;
    double margin = leastPredictedGain;
    // The model only picks the candidates where the target can measure them.
    if (conditions.target.source == TimeSource::Measured &&
        plan.checksRegions && price->getSavingUs() > 0) {
      price = edit.measure(predictor);
      margin = leastMeasuredGain;
    }
    return price && price->getSavingUs() > margin * price->ownUs ? price
                                                                 : std::nullopt;
  }

  void tryRule(const Rule &rule, Operation *op) {
    SmallVector<std::pair<Price, size_t>> candidates;
    std::string blocker;
    for (size_t choice = 0, choices = 1; choice < choices; ++choice) {
      Draft draft(sized, conditions, op, choice);
      if (rule.match(op, draft) && !isBanned(rule, op)) {
        Edit edit(draft);
        bool isValid = edit.isValid();
        if (std::optional<Price> price =
                isValid ? appraise(rule, edit) : std::nullopt)
          candidates.emplace_back(*price, choice);
        else if (isValid && rule.name.starts_with("fuse-"))
          draft.decline("one kernel would save too little on this target");
      }
      choices = draft.choices;
      blocker = draft.blocker.empty() ? blocker : draft.blocker;
    }
    rankBy(candidates,
           [](const auto &candidate) { return candidate.first.getSavingUs(); });
    for (auto [price, choice] : candidates) {
      blocker = apply(rule, op, choice, price);
      if (blocker.empty())
        return;
    }
    if (!blocker.empty())
      outcome.blocked.push_back(SuggestionAttr::get(
          op->getContext(), rule.name, listNodeNames(op->getContext(), op), 0,
          blocker, Verdict::Blocked, TimeSource::Predicted, nullptr, nullptr));
  }

  bool isBanned(const Rule &rule, Operation *op) const {
    return banned.contains({rule.name.str(), ""}) ||
           banned.contains({rule.name.str(), getNodeNames(op).front()});
  }

  /// Returns what blocks the edit, unless it is now applied or undone.
  std::string apply(const Rule &rule, Operation *op, size_t choice,
                    Price price) {
    Draft draft(sized, conditions, op, choice);
    rule.match(op, draft);
    Edit edit(draft);
    if (std::optional<Mismatch> mismatch =
            plan.checksRegions ? edit.check(rule.accuracy) : std::nullopt) {
      if (!mismatch->isProven)
        return "it cannot be verified: " + mismatch->detail;
      if (rule.accuracy == Rule::Tentative)
        return "the result would differ: " + mismatch->detail;
      banned.emplace(rule.name, getNodeNames(op).front());
      outcome.undone.push_back(edit.describe(
          rule.name, Verdict::Undone, {},
          "It changed the result of its operators, so it was undone: " +
              mismatch->detail + "."));
      return "";
    }
    std::string message = rule.reason.str();
    if (rule.credit != Rule::Ours && conditions.target.hasOwnCompiler) {
      price.afterUs = price.beforeUs;
      message += rule.credit == Rule::Compilers
                     ? " CANN does this too, so no saving is counted."
                     : " No gain has been published, so none is counted.";
    }
    outcome.applied.push_back(
        edit.describe(rule.name, Verdict::Applied, price, message));
    llvm::append_range(unlinked, edit.commit());
    conditions.opset = std::max(conditions.opset, draft.neededOpset);
    return "";
  }

  Graph graph;
  SizedGraph sized;
  const Plan &plan;
  Conditions conditions;
  TimePredictor &predictor;
  std::set<std::pair<std::string, std::string>> banned;
  /// These outlive the sweep, which still lists them.
  SmallVector<Operation *> unlinked;
  Outcome outcome;
};

Expected<Outcome> applyRules(Graph graph, const Plan &plan,
                             TimePredictor &predictor) {
  return Rewriter(graph, plan, predictor).run();
}

} // namespace aoe::rewrite
