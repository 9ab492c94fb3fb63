// The configuration file of MindSpore Lite's converter. It is not the usual
// INI: a semicolon is usually data, and quotation marks mean nothing.

#ifndef AOE_LIB_COMMANDS_AOE_LITE_CONFIG_H
#define AOE_LIB_COMMANDS_AOE_LITE_CONFIG_H

#include "aoe/Support/Error.h"

#include <map>

namespace aoe::commands {

struct LiteConfig {
  using Section = std::map<std::string, std::string>;

  /// Also takes what editors add and the converter would refuse or misread.
  static Expected<LiteConfig> parse(llvm::StringRef text);

  /// Removes a key in any letter case, and returns its value. Empty if it is
  /// absent.
  std::string take(llvm::StringRef section, llvm::StringRef key);

  /// In the one form that the converter reads as it is meant.
  std::string print() const;

  std::map<std::string, Section> sections;
};

/// Values of `aoe`'s flags, by their names.
using FlagValues = std::map<std::string, std::string>;

/// Turns `input_shape` and `dynamic_dims` of [ascend_context] into ATC's flags.
Expected<FlagValues> translateLiteShapes(llvm::StringRef inputShape,
                                         llvm::StringRef dynamicDims);

} // namespace aoe::commands

#endif // AOE_LIB_COMMANDS_AOE_LITE_CONFIG_H
