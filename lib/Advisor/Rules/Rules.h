// What a rule is given, and what it gives. Times are in nanoseconds, over the
// whole profile.

#ifndef AOE_LIB_ADVISOR_RULES_RULES_H
#define AOE_LIB_ADVISOR_RULES_RULES_H

#include "../Timeline.h"
#include "../Wording.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringExtras.h"

namespace aoe::advisor {

using profile::Kernel;
using profile::Operator;
using profile::Span;
using profile::StackId;
using profile::Unit;

struct Advice {
  std::string rule, title;
  std::string finding, basis, action, code;
  Table evidence;
  /// The measured time that it concerns.
  double cost = 0;
  /// The parts of the timeline that following it would remove.
  Stretches savings;
  /// Likewise, but only as far as the device idles in them.
  Stretches idleSavings;
  /// It names no single cause, so it gets only what the others leave.
  bool isGeneral = false;
  /// For advice on a graph, which has no place on the timeline.
  std::optional<double> predictedUs;
};

/// What a rule makes of one call of a kernel.
struct Verdict {
  double savedShare = 0;
  std::string detail;
};

struct Context {
  Context(const profile::Profile &profile, const Analysis &analysis,
          const RuleBook &rules);

  double getNanoseconds(const char *threshold) const {
    return 1e3 * rules[threshold];
  }
  /// Such as "12.0 ms a step (8.1%)".
  std::string describeTime(double time) const;
  StringRef nameOf(const Span &span) const { return profile.names[span.name]; }

  /// Null without counters.
  const profile::PipeRatios *getPipes(const Kernel &kernel) const {
    return kernel.pipes == profile::none ? nullptr
                                         : &profile.pipes[kernel.pipes];
  }

  /// Adds the kernels that get a verdict to the advice's cost, savings and
  /// evidence, and returns how many calls those are.
  int64_t
  judgeKernels(Advice &advice,
               llvm::function_ref<std::optional<Verdict>(const Kernel &,
                                                         const Operator &)>
                   judge) const;
  void saveKernel(Advice &advice, const Kernel &kernel, double share) const;

  /// Saves a share of the time for which the device idles in `part`, and
  /// returns all that time.
  double saveIdle(Advice &advice, Stretch part) const;
  /// For a saving whose size is known, but not its place.
  void saveSpread(Advice &advice, StretchesRef place, double time) const;

  /// Visits the spans of one list, in each thread, whose name `accepts` takes.
  void
  forEachSpan(profile::Spans profile::Thread::*list,
              llvm::function_ref<bool(StringRef)> accepts,
              llvm::function_ref<void(uint32_t, const Span &)> visit) const;

  const profile::Profile &profile;
  const Analysis &analysis;
  const RuleBook &rules;
  Language say;
  Timeline timeline;
  Version cann, torch;
  profile::ChipEvidence chip;
  /// Whether PyTorch issued the operators one by one.
  bool isEager = false;
  std::vector<Advice> advice;
};

/// Host events, gathered by name and call stack.
class HostEvidence {
public:
  void add(StringRef name, StackId stack, double hostTime, double idleTime);
  Table tabulate(const Context &context) const;

  Tally total;
  double idle = 0;

private:
  struct Entry : Tally {
    double idle = 0;
  };
  std::map<std::pair<StringRef, StackId>, Entry> entries;
};

/// One for each tensor of a cell such as `16,3;2`. A bad one has no axes.
llvm::SmallVector<Extents, 4> splitShapes(StringRef cell);
/// The first type of a cell, without `DT_` or `FORMAT_`.
StringRef getBareName(StringRef cell);

bool isProduct(const Operator &op);
bool isAttention(const Operator &op);
/// A product, a convolution or attention.
bool usesCube(const Operator &op);

/// How to run the model as a compiled graph.
std::string getGraphModeCode(const Context &context);

void checkAiCpu(Context &context);
void checkCoreUse(Context &context);
void checkConversions(Context &context);
void checkFusableRuns(Context &context);
void checkDynamicShapes(Context &context);

void checkAffinityApis(Context &context);
void checkHost(Context &context);
void checkStalls(Context &context);
void checkCommunication(Context &context);
void checkRecordedEnvironment(Context &context);

struct VariableFault {
  std::string name, value, cause, command;
};

std::vector<VariableFault>
findVariableFaults(const std::map<std::string, std::string> &variables,
                   const RuleBook &rules, Language say);

} // namespace aoe::advisor

#endif // AOE_LIB_ADVISOR_RULES_RULES_H
