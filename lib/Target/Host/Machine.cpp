#include "aoe/Target/Host/Machine.h"

#include "aoe/Support/Error.h"
#include "aoe/Support/Text.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Threading.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/Triple.h"

#include <unistd.h>

namespace aoe::host {

/// Many ARM systems do not report their caches.
static int64_t cacheBytes(int query, int64_t usual) {
  int64_t reported = ::sysconf(query);
  return reported > 0 ? reported : usual;
}

Machine Machine::detect(int64_t threads) {
  struct Extension {
    const char *name;
    int64_t lanes, registers;
  };
  llvm::StringMap<bool> features = llvm::sys::getHostCPUFeatures();
  Extension extension{"128-bit", 4, 16};
  if (features.lookup("avx512f"))
    extension = {"AVX-512", 16, 32};
  else if (features.lookup("avx2"))
    extension = {"AVX2", 8, 16};
  else if (llvm::Triple(llvm::sys::getProcessTriple()).isAArch64())
    extension = {"NEON", 4, 32};
  return {fmt::format("{} {}", llvm::sys::getHostCPUName(), extension.name),
          extension.lanes,
          extension.registers,
          cacheBytes(_SC_LEVEL1_DCACHE_SIZE, 32 << 10),
          cacheBytes(_SC_LEVEL2_CACHE_SIZE, 512 << 10),
          threads > 0 ? threads
                      : llvm::hardware_concurrency().compute_thread_count()};
}

std::string Machine::describe() const {
  return fmt::format("{}, {}", name, countOf(threads, "thread"));
}

} // namespace aoe::host
