#include "Jit.h"

#include "KernelBuilder.h"

#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Conversion/ArithToLLVM/ArithToLLVM.h"
#include "mlir/Conversion/ControlFlowToLLVM/ControlFlowToLLVM.h"
#include "mlir/Conversion/FuncToLLVM/ConvertFuncToLLVM.h"
#include "mlir/Conversion/LLVMCommon/ConversionTarget.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Conversion/MathToLLVM/MathToLLVM.h"
#include "mlir/Conversion/MemRefToLLVM/MemRefToLLVM.h"
#include "mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h"
#include "mlir/Conversion/UBToLLVM/UBToLLVM.h"
#include "mlir/Conversion/VectorToLLVM/ConvertVectorToLLVM.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Math/Transforms/Passes.h"
#include "mlir/Dialect/MemRef/Transforms/Transforms.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Vector/Transforms/LoweringPatterns.h"
#include "mlir/ExecutionEngine/ExecutionEngine.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Target/LLVMIR/Dialect/Builtin/BuiltinToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "llvm-c/Transforms/PassBuilder.h"
#include "llvm/Support/TargetSelect.h"

using namespace mlir;

namespace aoe::host {

static LogicalResult vectorize(ModuleOp module) {
  IRRewriter rewriter(module.getContext());
  WalkResult walk = module.walk([&](linalg::GenericOp op) {
    rewriter.setInsertionPoint(op);
    if (failed(linalg::vectorize(rewriter, op)))
      return WalkResult(op.emitError("cannot be vectorised"));
    rewriter.eraseOp(op);
    return WalkResult::advance();
  });
  RewritePatternSet patterns(module.getContext());
  memref::populateFoldMemRefAliasOpPatterns(patterns);
  vector::populateVectorTransferLoweringPatterns(patterns,
                                                 /*maxTransferRank=*/1);
  populateMathPolynomialApproximationPatterns(patterns);
  return success(!walk.wasInterrupted() &&
                 succeeded(applyPatternsGreedily(module, std::move(patterns))));
}

static LogicalResult convertToLlvm(ModuleOp module) {
  MLIRContext *context = module.getContext();
  LowerToLLVMOptions options(context);
  options.useBarePtrCallConv = true;
  LLVMTypeConverter types(context, options);
  RewritePatternSet patterns(context);
  populateAffineToStdConversionPatterns(patterns);
  populateSCFToControlFlowConversionPatterns(patterns);
  arith::populateArithToLLVMConversionPatterns(types, patterns);
  cf::populateControlFlowToLLVMConversionPatterns(types, patterns);
  ub::populateUBToLLVMConversionPatterns(types, patterns);
  populateFinalizeMemRefToLLVMConversionPatterns(types, patterns);
  populateFuncToLLVMConversionPatterns(types, patterns);
  populateMathToLLVMConversionPatterns(types, patterns);
  populateVectorToLLVMConversionPatterns(types, patterns);
  LLVMConversionTarget target(*context);
  target.addLegalOp<ModuleOp>();
  return applyFullConversion(module, target, std::move(patterns));
}

/// The schedule has made every decision about loops, so LLVM only promotes the
/// temporaries to registers and tidies up. That is also much faster than -O2.
static Error optimize(llvm::Module *module) {
  constexpr const char *pipeline =
      "function(sroa,early-cse,instcombine<no-verify-fixpoint>,simplifycfg,"
      "loop-mssa(loop-rotate,licm),early-cse<memssa>,simplifycfg)";
  LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
  Error result = llvm::unwrap(
      LLVMRunPasses(llvm::wrap(module), pipeline, nullptr, options));
  LLVMDisposePassBuilderOptions(options);
  return result;
}

Expected<JitFunction> compileKernel(function_ref<void(ModuleOp)> build) {
  static const bool hasBackend = !llvm::InitializeNativeTarget() &&
                                 !llvm::InitializeNativeTargetAsmPrinter();
  if (!hasBackend)
    return makeError("LLVM cannot generate code for this processor");

  MLIRContext context(MLIRContext::Threading::DISABLED);
  registerBuiltinDialectTranslation(context);
  registerLLVMDialectTranslation(context);
  context
      .loadDialect<arith::ArithDialect, cf::ControlFlowDialect,
                   func::FuncDialect, linalg::LinalgDialect, LLVM::LLVMDialect,
                   math::MathDialect, memref::MemRefDialect, scf::SCFDialect,
                   ub::UBDialect, vector::VectorDialect>();
  std::string diagnostics;
  context.getDiagEngine().registerHandler(
      [&](Diagnostic &diagnostic) { diagnostics += diagnostic.str(); });
  OwningOpRef<ModuleOp> module = ModuleOp::create(UnknownLoc::get(&context));
  build(*module);
  if (failed(verify(*module)) || failed(vectorize(*module)) ||
      failed(convertToLlvm(*module)))
    return makeError("lowering failed: {}", diagnostics);

  ExecutionEngineOptions options;
  options.transformer = optimize;
  options.enableGDBNotificationListener = false;
  options.enablePerfNotificationListener = false;
  AOE_TRY(std::shared_ptr<ExecutionEngine> engine,
          ExecutionEngine::create(*module, options));
  AOE_TRY(auto entry, engine->lookupPacked(kernelSymbol));
  return JitFunction{entry, engine};
}

} // namespace aoe::host
