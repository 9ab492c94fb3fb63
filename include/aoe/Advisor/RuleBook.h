// The facts that the rules rest on. They change with CANN, so they are data.

#ifndef AOE_ADVISOR_RULEBOOK_H
#define AOE_ADVISOR_RULEBOOK_H

#include "aoe/Support/Error.h"

#include <map>
#include <vector>

namespace aoe::advisor {

/// Such as 2.1.0 or 7.0.RC1, which comes before 7.0.0.
struct Version {
  static Expected<Version> parse(llvm::StringRef text);

  std::string getText() const;
  auto operator<=>(const Version &) const = default;

  int major = 0, minor = 0;
  bool isRelease = true;
  int step = 0;
};

struct Phrase {
  std::string english, chinese;
};

/// One operator of a sequence: any of `names`.
struct PatternStep {
  std::vector<std::string> names;
  bool isOptional = false;
};
using Pattern = std::vector<PatternStep>;

struct AffinityApi {
  std::string api, call;
  Version since;
  std::vector<Pattern> patterns;
  /// The API's name ends in the one that it replaces.
  std::vector<std::string> optimizers;
  Phrase caveat;
};

struct AiCpuOperator {
  std::vector<std::string> types;
  /// The CANN that mends it, if any.
  std::optional<Version> before;
  Phrase cause, fix;
  std::string code;
};

/// The element types with which an operator, or "*", stays on the AI Core.
struct AiCoreTypes {
  Version since;
  std::string op;
  std::vector<std::string> types;
};

struct RuleBook {
  static const RuleBook &getBuiltIn();
  /// Errors name the member that is wrong.
  static Expected<RuleBook> parse(llvm::StringRef text);

  /// A valid book has each threshold that the built-in one has.
  double operator[](const char *threshold) const {
    return thresholds.at(threshold);
  }

  int64_t revision = 0;
  std::map<std::string, double> thresholds;
  std::vector<AffinityApi> affinityApis;
  std::vector<AiCpuOperator> aiCpuOperators;
  std::vector<AiCoreTypes> aiCoreTypes;
};

/// The installed book, or the built-in one if that is newer. A damaged file
/// gets a warning.
RuleBook loadRuleBook();

/// Validates the book at `givenSource`, a path or a URL, and installs it. An
/// empty source is the configured one. Returns what to tell the user.
Expected<std::string> updateRuleBook(llvm::StringRef givenSource,
                                     bool remembers);

llvm::StringRef getBuiltInRuleText();

} // namespace aoe::advisor

#endif // AOE_ADVISOR_RULEBOOK_H
