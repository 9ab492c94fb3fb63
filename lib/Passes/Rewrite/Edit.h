#ifndef AOE_LIB_PASSES_REWRITE_EDIT_H
#define AOE_LIB_PASSES_REWRITE_EDIT_H

#include "../Excerpt.h"

#include "aoe/Passes/Rewrite/Rewriter.h"

namespace aoe::rewrite {

struct Price {
  double beforeUs = 0, afterUs = 0;
  /// The operators that go, without their neighbours.
  double ownUs = 0;
  ascend::TimeSource source = ascend::TimeSource::Predicted;

  double getSavingUs() const { return beforeUs - afterUs; }
};

struct Mismatch {
  /// False where the operators could not be run at all.
  bool isProven;
  std::string detail;
};

/// What a finished draft would do to its graph.
class Edit {
public:
  explicit Edit(Draft &draft);

  /// Whether it can be committed. If not, the draft may have a blocker.
  bool isValid();
  bool addsOperators() const { return added.size() > removed.size(); }
  bool hasStaticSizes();

  /// With the neighbours that the target might fuse, on both sides.
  std::optional<Price> predict(TimePredictor &predictor);
  std::optional<Price> measure(TimePredictor &predictor);

  /// Runs the old and the new operators on seeded values, at each sample.
  std::optional<Mismatch> check(Rule::Accuracy accuracy);

  ascend::SuggestionAttr describe(llvm::StringRef rule, ascend::Verdict verdict,
                                  const Price &price, llvm::StringRef message);

  /// The old operators leave the block, and the caller must destroy them.
  llvm::SmallVector<mlir::Operation *> commit();

private:
  using Ops = llvm::SetVector<mlir::Operation *>;

  void findRemoved(const llvm::DenseSet<mlir::Value> &needed);
  Ops findNeighbours() const;
  Excerpt cutOutSide(bool isAfter, llvm::ArrayRef<mlir::Operation *> shared,
                     mlir::ValueRange outputs, ascend::ShapeAnalysis &sizes,
                     AbsentWeights absentWeights) const;
  std::optional<std::array<Excerpt, 2>>
  partitionSides(const Target &target, AbsentWeights absentWeights);
  void nameAdded();

  Draft &draft;
  llvm::SmallVector<mlir::Value> replaced;
  /// Without stored values.
  Ops removed, added;
};

} // namespace aoe::rewrite

#endif // AOE_LIB_PASSES_REWRITE_EDIT_H
