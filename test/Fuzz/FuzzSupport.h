#ifndef AOE_TEST_FUZZ_FUZZSUPPORT_H
#define AOE_TEST_FUZZ_FUZZSUPPORT_H

#include "aoe/Dialect/Ascend/Graph.h"
#include "aoe/Import/GraphFile.h"

#include "mlir/IR/Verifier.h"

namespace aoe::test {

/// A context that reports nothing. It keeps every attribute that it has seen,
/// so it is replaced now and then.
inline mlir::MLIRContext &getQuietContext() {
  constexpr int usesPerContext = 500;
  static std::unique_ptr<mlir::MLIRContext> context;
  static int uses = 0;
  if (uses++ % usesPerContext == 0) {
    context = std::make_unique<mlir::MLIRContext>(
        mlir::MLIRContext::Threading::DISABLED);
    context->loadDialect<ascend::AscendDialect, mlir::func::FuncDialect>();
    context->getDiagEngine().registerHandler([](mlir::Diagnostic &) {});
  }
  return *context;
}

inline llvm::StringRef asText(const uint8_t *data, size_t size) {
  return {reinterpret_cast<const char *>(data), size};
}

} // namespace aoe::test

#endif // AOE_TEST_FUZZ_FUZZSUPPORT_H
