#ifndef AOE_LIB_PLAN_SURVEY_H
#define AOE_LIB_PLAN_SURVEY_H

#include "Option.h"

#include "aoe/Target/Ascend/Chips/Chip.h"
#include "aoe/Tensors/Tensor.h"

namespace aoe::plan {

/// What is known of one model on one target, and the options that apply to it.
class Survey {
public:
  Survey(Subject given, const report::Result &result);

  /// Asks each kind of option whether it applies.
  Error collectOptions();

  // For the files in Options/.

  /// Whether the target and the CANN version have the option, and the user has
  /// left it open. If not, it records why.
  bool admits(const Facts &facts);
  /// Records why the option is in no plan. It never fails.
  Error decline(const Facts &facts, std::string reason);
  /// The reference is valid until the next option is added.
  Option &add(const Facts &facts);
  /// Writes a file for a flag into the report's folder, and returns the flag.
  Expected<Setting> writeFlagFile(llvm::StringRef flag, llvm::StringRef name,
                                  llvm::StringRef contents) const;
  /// A path in the report's folder for the files of options.
  std::string getPlanPath(llvm::StringRef name) const;

  /// Whether an operator of the prepared graph passes `test`.
  bool hasOperator(llvm::function_ref<bool(mlir::Operation *)> test) const;
  bool isForHost() const { return !chip; }
  bool readsBanks() const { return !chip || !chip->readsNoBank; }
  /// Whether every size of every input is known, in each case.
  bool hasKnownShapes() const;
  bool hasGears() const;
  /// Whether one set of fixed shapes is compiled.
  bool isStatic() const;
  bool isInaccurate() const;
  /// Whether the size of a tensor depends on the values of the inputs.
  bool dependsOnData() const;
  /// The first size of all inputs, if they share it and it is fixed, or else 1.
  int64_t getBatch() const;
  /// The time of the baseline, and of any total in the result, for one call.
  double getBaselineUs() const;
  double perCall(double totalUs) const;

  bool isAllowed(const Option &option) const;
  std::optional<size_t> findOption(llvm::StringRef name) const;

  const Subject subject;
  const report::Result &result;
  /// Absent for the host.
  std::optional<npu::Chip> chip;
  CannVersion cann;
  /// The user's shapes.
  std::vector<Case> cases;
  Pricer pricer;

  std::vector<Option> options;
  std::vector<report::AbsentOption> absent;
  /// What was skipped or guessed in the user's files.
  std::vector<report::Suggestion> warnings;
  /// The options whose changes the exported model has.
  std::vector<std::string> exportedOptions;
  std::vector<report::BatchPoint> batchPoints;
  /// Some batches of the calibration data, if there is any.
  std::vector<Tensors> realInputs;
  /// What ATC would refuse in each model file that has been checked.
  std::map<std::string, std::vector<ModelFinding>> findings;
};

} // namespace aoe::plan

#endif // AOE_LIB_PLAN_SURVEY_H
