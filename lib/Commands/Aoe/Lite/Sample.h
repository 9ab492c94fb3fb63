// One run of the model on this machine. It checks the accuracy, and gives
// MindSpore Lite's benchmark its input and expected-output files.

#ifndef AOE_LIB_COMMANDS_AOE_LITE_SAMPLE_H
#define AOE_LIB_COMMANDS_AOE_LITE_SAMPLE_H

#include "Tune/TuneModel.h"

#include "aoe/Dialect/Ascend/Specialize.h"
#include "aoe/Support/ShellCommand.h"
#include "aoe/Tensors/Tensor.h"

namespace aoe::commands {

/// It holds types of the tuned model's session.
struct LiteSample {
  /// The shapes to run, with the model's names and in its order. A size that no
  /// flag and no test data gives is 1.
  std::vector<ascend::InputShape> shapes;
  /// Whether the converted model accepts other shapes too.
  bool isDynamic = false;
  /// The converter drops these, so `shapes` and `inputs` lack them.
  std::vector<std::string> unusedInputs;
  /// Why the model could not be run. All that follows is then empty.
  std::string obstacle;

  Tensors inputs;
  /// What the user's own model computes in its own types.
  Tensors expected;
  std::vector<std::string> outputNames;
  /// How far the converter's model is from that in the emulated precision mode.
  /// `error` is ours, and `meanBias` is the benchmark's measure.
  double error = 0, meanBias = 0;
  bool isAccurate = false;
};

/// `model` is the file that the converter gets.
Expected<LiteSample> runLiteSample(const Job &job, TunedModel &tuned,
                                   llvm::StringRef model);

/// Adds the sample's shapes to a `benchmark` line, if it needs them.
void addSampleShapes(const LiteSample &sample, ShellCommand &benchmark);

/// Fails if the benchmark cannot compare this sample.
Error checkComparable(const LiteSample &sample, const FlagList &flags);

/// Writes the files into `folder`, and adds them to a `benchmark` line.
Error writeSampleFiles(const LiteSample &sample, const FlagList &flags,
                       llvm::StringRef folder, ShellCommand &benchmark);

/// Whether the converter is told to leave int64 inputs as they are.
bool keepsWideIntegers();

} // namespace aoe::commands

#endif // AOE_LIB_COMMANDS_AOE_LITE_SAMPLE_H
