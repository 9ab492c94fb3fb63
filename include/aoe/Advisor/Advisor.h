// Each command's report. docs/advisor.md describes them.

#ifndef AOE_ADVISOR_ADVISOR_H
#define AOE_ADVISOR_ADVISOR_H

#include "aoe/Advisor/RuleBook.h"
#include "aoe/Profile/Profile.h"
#include "aoe/Report/Page.h"

namespace aoe::advisor {

/// Chooses between the English and the Chinese of a message.
struct Language {
  template <typename... Args>
  std::string operator()(fmt::format_string<const Args &...> english,
                         fmt::format_string<const Args &...> chinese,
                         const Args &...args) const {
    return fmt::vformat(isChinese ? chinese : english,
                        fmt::make_format_args(args...));
  }
  const std::string &operator()(const Phrase &phrase) const {
    return isChinese ? phrase.chinese : phrase.english;
  }

  bool isChinese = false;
};

/// What the passes found in a graph, of one kind. Savings are for one run.
struct GraphFinding {
  std::string file, kind, message;
  bool isFusion = true;
  std::vector<std::vector<std::string>> places;
  double savingUs = 0;
};

struct TunedTask {
  std::string op, inputs, status, source, delivery;
  int64_t calls = 0;
  /// For one call. `measuredUs` is the profile's.
  double measuredUs = 0, baselineUs = 0, bestUs = 0;
};

struct Tuning {
  std::string target, report;
  std::vector<TunedTask> tasks;
  std::vector<std::string> bankFiles, environment;
};

struct Analysis {
  /// Which rules run.
  bool ofKernels = true, ofTimeline = true, ofGraphs = true;
  /// Absent where the profile is to tell.
  std::optional<Version> cann, torch;
  bool isInference = false;
  Language language;

  std::string path;
  size_t graphCount = 0;
  std::vector<GraphFinding> graphFindings;
  std::optional<Tuning> tuning;
  std::vector<std::string> notes;
};

report::Page analyze(const profile::Profile &profile, const Analysis &analysis,
                     const RuleBook &rules);

/// Each call of the kernels with this name or type, on this kind of core.
/// Either may be empty.
report::Page queryTimeline(const profile::Profile &profile,
                           llvm::StringRef name, llvm::StringRef core,
                           Language say);

report::Page compare(const profile::Profile &baseProfile,
                     const profile::Profile &newProfile, Language say);

Expected<report::Page>
analyzeCluster(llvm::ArrayRef<profile::ProfileFiles> profiles,
               llvm::StringRef path, const RuleBook &rules, Language say);

/// Reads this machine or, below `rootFolder`, a copy of another's system files.
/// With 0 ranks, there is one for each device.
Expected<report::Page> checkEnvironment(llvm::StringRef rootFolder,
                                        int64_t ranks, const RuleBook &rules,
                                        Language say);

} // namespace aoe::advisor

#endif // AOE_ADVISOR_ADVISOR_H
