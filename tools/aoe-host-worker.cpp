// Started by the host target, which times its kernels here. Not for direct use.

#include "aoe/Target/Host/HostTarget.h"

int main() {
  llvm::ExitOnError("aoe-host-worker: ")(aoe::host::serveMeasurements());
  return EXIT_SUCCESS;
}
