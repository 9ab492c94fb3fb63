#include "aoe/Target/Target.h"

namespace aoe {

/// Far above any real machine, and low enough to start.
constexpr int64_t maxThreads = 1024;

static std::map<std::string, TargetFactory> &registry() {
  static std::map<std::string, TargetFactory> factories;
  return factories;
}

void registerTarget(llvm::StringRef name, TargetFactory factory) {
  registry()[name.str()] = std::move(factory);
}

Expected<std::unique_ptr<Target>> createTarget(llvm::StringRef name,
                                               const TargetOptions &options) {
  if (options.threads < 0 || options.threads > maxThreads)
    return makeError("threads must be between 0 and {}, but is '{}'",
                     maxThreads, options.threads);
  std::vector<std::string> names;
  for (const auto &[known, factory] : registry()) {
    if (name.equals_insensitive(known))
      return factory(options);
    names.push_back(known);
  }
  return makeError("unknown target '{}'; choose from {}", name,
                   fmt::join(names, ", "));
}

} // namespace aoe
