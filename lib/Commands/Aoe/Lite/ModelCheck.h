#ifndef AOE_LIB_COMMANDS_AOE_LITE_MODELCHECK_H
#define AOE_LIB_COMMANDS_AOE_LITE_MODELCHECK_H

#include "aoe/Support/Error.h"

#include <set>

namespace aoe::commands {

/// What the ONNX parser of MindSpore Lite would refuse or misread in a file, as
/// sentences. It has its own parser, so ATC's rules do not say that.
Expected<std::set<std::string>> findLiteProblems(llvm::StringRef path);

/// The names of an ONNX model's inputs, in their order.
Expected<std::vector<std::string>> listLiteInputs(llvm::StringRef path);

} // namespace aoe::commands

#endif // AOE_LIB_COMMANDS_AOE_LITE_MODELCHECK_H
