#include "aoe/Driver/Commands.h"

#include "mlir/IR/AsmState.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/InitLLVM.h"

namespace cl = llvm::cl;

int main(int argc, char **argv) {
  llvm::InitLLVM process(argc, argv);
  cl::OptionCategory category("aoe-translate options");
  cl::opt<std::string> input(cl::Positional, cl::desc("<input file>"),
                             cl::init("-"), cl::cat(category));
  cl::opt<std::string> output("o", cl::desc("The output file"),
                              cl::value_desc("file"), cl::init("-"),
                              cl::cat(category));
  cl::opt<bool> importsOnnx(
      "import-onnx", cl::desc("Translate an ONNX model to the ascend dialect"),
      cl::Required, cl::ValueDisallowed, cl::cat(category));
  cl::HideUnrelatedOptions(category);
  mlir::registerAsmPrinterCLOptions();
  cl::ParseCommandLineOptions(argc, argv,
                              "Translates between graph formats.\n");
  return mlir::failed(aoe::translateOnnxFile(input, output)) ? EXIT_FAILURE
                                                             : EXIT_SUCCESS;
}
