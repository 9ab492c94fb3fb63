// Compiled kernels, kept in the user's cache folder. It is only a cache, so no
// failure is an error. A bank is no place for them: banks are shared, and these
// run.

#ifndef AOE_LIB_TARGET_HOST_CODEGEN_OBJECTCACHE_H
#define AOE_LIB_TARGET_HOST_CODEGEN_OBJECTCACHE_H

#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>

namespace aoe::host {

/// `source` is all that the object depends on.
std::optional<std::string> findCachedObject(llvm::StringRef source);
void cacheObject(llvm::StringRef source, llvm::StringRef object);

} // namespace aoe::host

#endif // AOE_LIB_TARGET_HOST_CODEGEN_OBJECTCACHE_H
