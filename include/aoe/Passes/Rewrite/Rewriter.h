// Applies the rules that pay, and keeps only what leaves the outputs as they
// were.

#ifndef AOE_PASSES_REWRITE_REWRITER_H
#define AOE_PASSES_REWRITE_REWRITER_H

#include "aoe/Passes/Rewrite/Draft.h"
#include "aoe/Passes/TimePredictor.h"
#include "aoe/Reference/Interpreter.h"

namespace aoe::rewrite {

struct Rule {
  /// A tidying rule applies unless it costs time, so it must not undo itself. A
  /// paying one must save more than the model's error.
  enum Kind : uint8_t { Tidying, Paying };
  /// An exact rule is also checked with NaN and infinity. A tentative one
  /// leaves some of its conditions to the check, so a mismatch is no fault of
  /// its own.
  enum Accuracy : uint8_t { Exact, Rounding, Tentative };
  /// Whether the saving is ours, is one that CANN would have made anyway, or
  /// rests on an assumed figure. Only ours is reported.
  enum Credit : uint8_t { Ours, Compilers, Assumed };

  llvm::StringRef name;
  /// Builds the replacement for a pattern that ends, or starts, at a plain op.
  bool (*match)(mlir::Operation *, Draft &);
  Kind kind;
  Accuracy accuracy;
  Credit credit;
  llvm::StringRef reason;
};

/// In the order in which they are tried.
llvm::ArrayRef<Rule> getRules();

struct Plan {
  std::vector<Rule> rules;
  Conditions conditions;
  ShapeWishes shapes;
  /// The pairs of a rule and a node that are not tried. An empty node is any.
  std::set<std::pair<std::string, std::string>> banned;
  size_t mostChanges = SIZE_MAX;
  bool checksRegions = true;
};

/// `chosen` and `skipped` are rules' names, separated by commas. Empty and
/// "all" choose every rule, and "none" none.
Expected<Plan> makePlan(ascend::Graph graph, const Target &target,
                        llvm::StringRef chosen, llvm::StringRef skipped,
                        llvm::StringRef cannVersion);

/// Whether `graph` is a model that the user could compile once we had changed
/// it.
bool isDeliverable(ascend::Graph graph);

bool hasAbsentWeights(ascend::Graph graph);

struct Outcome {
  /// In the order in which they were made. The first node is the rule's anchor.
  std::vector<ascend::SuggestionAttr> applied;
  std::vector<ascend::SuggestionAttr> undone, blocked;
  int64_t opset = 0;
  /// How the rewrites were checked, in a sentence.
  std::string check;
};

/// Rewrites `graph`, which has no subgraphs, until no rule applies. The same
/// plan and predictor give the same changes in the same order.
Expected<Outcome> applyRules(ascend::Graph graph, const Plan &plan,
                             TimePredictor &predictor);

/// Seeded inputs on which the graph runs, with its outputs for them.
struct Trial {
  Tensors inputs, outputs;
};

/// A trial for the user's inputs, if there are any, and for up to `most`
/// samples in all. It fails, with the reason, if there is none.
Expected<std::vector<Trial>> runTrials(ascend::Graph graph,
                                       const ShapeWishes &shapes,
                                       std::optional<Tensors> userInputs,
                                       size_t most);

/// A rewritten clone of `graph`, in no module. Where the graph can run, the
/// clone is run too, and the rewrites that change an output are found and left
/// out.
Expected<std::pair<mlir::OwningOpRef<ascend::Graph>, Outcome>>
rewriteAndVerify(ascend::Graph graph, Plan plan, TimePredictor &predictor,
                 const std::optional<Tensors> &userInputs = std::nullopt);

} // namespace aoe::rewrite

#endif // AOE_PASSES_REWRITE_REWRITER_H
