#include "aoe/Target/Ascend/BankFolder.h"

#include "aoe/Target/Subgraphs.h"

#include "llvm/Support/Regex.h"

using llvm::StringRef;

namespace aoe::npu {

std::vector<std::string> formatMatMulOperands(const CubeProblem &problem) {
  const char *half = problem.isBfloat ? "bf16" : "f16";
  auto matrix = [&](int64_t rows, int64_t columns, bool isTransposed) {
    if (isTransposed)
      std::swap(rows, columns);
    return fmt::format("{}x{}x{}", rows, columns,
                       problem.elementBytes == 4 ? "f32" : half);
  };
  return {matrix(problem.m, problem.k, problem.transposeA),
          matrix(problem.k, problem.n, problem.transposeB)};
}

std::string formatMatMulKey(StringRef chip, const CubeProblem &problem) {
  return fmt::format(
      "{}; {}; MatMul({}) ND transpose_a={:d} transpose_b={:d} bias={:d}",
      taskKeyVersion.str(), chip,
      fmt::join(formatMatMulOperands(problem), ", "), problem.transposeA,
      problem.transposeB, problem.hasBias);
}

std::optional<std::pair<std::string, CubeProblem>>
parseMatMulKey(StringRef key) {
  static const llvm::Regex pattern("; (.*); MatMul\\(([0-9]+)x([0-9]+)x(.*), "
                                   "([0-9]+)x([0-9]+)x.*=(.) .*=(.) .*=(.)$");
  llvm::SmallVector<StringRef> parts;
  if (!pattern.match(key, &parts))
    return std::nullopt;
  CubeProblem problem{.elementBytes = parts[4] == "f32" ? 4 : 2,
                      .transposeA = parts[7] == "1",
                      .transposeB = parts[8] == "1",
                      .hasBias = parts[9] == "1",
                      .isBfloat = parts[4] == "bf16"};
  if (parts[problem.transposeA ? 3 : 2].getAsInteger(10, problem.m) ||
      parts[problem.transposeA ? 2 : 3].getAsInteger(10, problem.k) ||
      parts[problem.transposeB ? 5 : 6].getAsInteger(10, problem.n) ||
      formatMatMulKey(parts[1], problem) != key)
    return std::nullopt;
  return std::pair(parts[1].str(), problem);
}

} // namespace aoe::npu
