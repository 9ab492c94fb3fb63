// A stand-in for AscendCL. It really multiplies, on the host, and reads its
// tiling from TUNE_BANK_PATH; but its clock runs by a made-up law, under which
// one tiling that the cost model dislikes is the fastest.
//
// Each process is one trial, and adds a line to the file STAND_IN_LOG.
// STAND_IN_MODE is "ignore" for a device that reads no bank, "drift" for one
// whose clock never settles, and "faults" for one that hangs, crashes, and then
// speeds up for good.

#include "llvm/ADT/APFloat.h"
#include "llvm/Support/JSON.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <deque>
#include <fstream>
#include <vector>

#include <unistd.h>

namespace {

constexpr int ok = 0, failed = 100000;
constexpr int fp32 = 0, bf16 = 27;
constexpr double defaultUs = 14, plantedUs = 10;

struct Tensor {
  int64_t rows, columns, rowStride, columnStride;
  int type;
  char *data;

  size_t bytes() const { return type == fp32 ? 4 : 2; }
  char *at(int64_t row, int64_t column) const {
    return data + (row * rowStride + column * columnStride) * bytes();
  }
  const llvm::fltSemantics &semantics() const {
    if (type == fp32)
      return llvm::APFloat::IEEEsingle();
    return type == bf16 ? llvm::APFloat::BFloat() : llvm::APFloat::IEEEhalf();
  }
  std::vector<float> read() const {
    std::vector<float> values;
    for (int64_t index = 0; index < rows * columns; ++index) {
      uint32_t bits = 0;
      std::memcpy(&bits, at(index / columns, index % columns), bytes());
      values.push_back(
          llvm::APFloat(semantics(), llvm::APInt(8 * bytes(), bits))
              .convertToFloat());
    }
    return values;
  }
  void write(int64_t row, int64_t column, float value) const {
    llvm::APFloat number(value);
    bool isRounded = false;
    number.convert(semantics(), llvm::APFloat::rmNearestTiesToEven, &isRounded);
    uint64_t bits = number.bitcastToAPInt().getZExtValue();
    std::memcpy(at(row, column), &bits, bytes());
  }
};

double clockUs = 0, callUs = 0;
std::deque<std::vector<char>> allocations;
std::deque<double> events;
std::deque<Tensor> tensors;

const Tensor &asTensor(void *handle) { return *static_cast<Tensor *>(handle); }
double &asEvent(void *handle) { return *static_cast<double *>(handle); }

std::string variable(const char *name) {
  const char *value = std::getenv(name);
  return value ? value : "";
}

/// Empty where the bank has no record for the product.
llvm::json::Object findTiling(const Tensor &a, const Tensor &b) {
  std::ifstream file(variable("TUNE_BANK_PATH") +
                     "/Ascend910B3/unified_bank/"
                     "Ascend910B3_20_AiCore_MatMulV3_runtime_kb.json");
  for (std::string line;
       variable("STAND_IN_MODE") != "ignore" && std::getline(file, line);) {
    llvm::json::Value record = llvm::cantFail(llvm::json::parse(line));
    const llvm::json::Object &key =
        *record.getAsObject()->getObject("info_dict");
    if (key.getInteger("m") == (a.rows + 15) / 16 * 16 &&
        key.getInteger("n") == (b.columns + 15) / 16 * 16 &&
        key.getBoolean("trans_a_flag") == (a.columnStride != 1) &&
        key.getBoolean("trans_b_flag") == (b.columnStride != 1))
      return *record.getAsObject()->getObject("knowledge");
  }
  return {};
}

double findTime(const llvm::json::Object &tiling) {
  if (tiling.empty())
    return defaultUs;
  double distance = tiling.getInteger("tilingEnable") == 0 ? 0 : 8;
  for (auto [name, best] : {std::pair("baseM", 48),
                            {"baseN", 176},
                            {"baseK", 32},
                            {"stepKa", 1},
                            {"stepKb", 4}})
    distance += std::abs(std::log2(*tiling.getNumber(name) / best));
  return plantedUs * (1 + distance / 2);
}

void multiply(const Tensor &a, const Tensor &b, const Tensor &out, bool slips) {
  std::vector<float> left = a.read(), right = b.read();
  for (int64_t row = 0; row < out.rows; ++row) {
    std::vector<float> sums(out.columns);
    for (int64_t depth = 0; depth < a.columns; ++depth)
      for (int64_t column = 0; column < out.columns; ++column)
        sums[column] +=
            left[row * a.columns + depth] * right[depth * out.columns + column];
    if (slips && row == out.rows - 2)
      sums[out.columns / 2] += 2;
    for (int64_t column = 0; column < out.columns; ++column)
      out.write(row, column, sums[column]);
  }
}

void startTrial(const Tensor &a, const Tensor &b, const Tensor &out) {
  std::ifstream past(variable("STAND_IN_LOG"));
  int trials = 0, candidates = 0;
  for (std::string line; std::getline(past, line); ++trials)
    candidates += line != "default";
  llvm::json::Object tiling = findTiling(a, b);
  bool hasFaults = variable("STAND_IN_MODE") == "faults";
  std::string event = tiling.empty() ? "default" : "candidate";
  if (hasFaults && !tiling.empty() && (candidates == 3 || candidates == 5))
    event = candidates == 3 ? "hang" : "crash";
  callUs = findTime(tiling);
  // The fastest of all, next to the planted one, gets one element wrong.
  if (hasFaults && tiling.getInteger("baseK") == 16 &&
      callUs <= 1.5 * plantedUs) {
    event = "wrong";
    callUs = plantedUs / 2;
  }
  std::ofstream(variable("STAND_IN_LOG"), std::ios::app) << event << '\n';
  if (event == "hang")
    ::pause();
  if (event == "crash")
    std::abort();
  if (hasFaults && candidates >= 8)
    callUs /= 4;
  if (variable("STAND_IN_MODE") == "drift")
    callUs *= std::pow(1.05, trials);
  multiply(a, b, out, event == "wrong");
}

} // namespace

// NOLINTBEGIN(misc-use-internal-linkage): the tuner finds these with dlsym.
extern "C" {

int aclInit(const char *) {
  // CANN's logs may go here, where the worker also answers.
  return std::puts("[INFO] the stand-in starts") >= 0 &&
                 std::fflush(stdout) == 0
             ? ok
             : failed;
}
int aclrtSetDevice(int32_t device) { return device < 2 ? ok : failed; }
const char *aclrtGetSocName() { return "Ascend910B3"; }
int aclrtCreateStream(void **) { return ok; }
int aclrtSynchronizeStream(void *) { return ok; }

int aclrtMalloc(void **memory, size_t bytes, int) {
  *memory = allocations.emplace_back(bytes).data();
  return ok;
}

int aclrtMemcpy(void *to, size_t room, const void *from, size_t bytes, int) {
  std::memcpy(to, from, std::min(room, bytes));
  return ok;
}

int aclrtCreateEvent(void **event) {
  *event = &events.emplace_back();
  return ok;
}

int aclrtRecordEvent(void *event, void *) {
  asEvent(event) = clockUs;
  return ok;
}

int aclrtEventElapsedTime(float *milliseconds, void *start, void *end) {
  *milliseconds = float((asEvent(end) - asEvent(start)) / 1e3);
  return ok;
}

void *aclCreateTensor(const int64_t *view, uint64_t, int type,
                      const int64_t *strides, int64_t, int, const int64_t *,
                      uint64_t, void *data) {
  return &tensors.emplace_back(Tensor{view[0], view[1], strides[0], strides[1],
                                      type, static_cast<char *>(data)});
}

int aclnnMatmulGetWorkspaceSize(void *a, void *b, void *out, int8_t,
                                uint64_t *workspace, void **) {
  *workspace = 64;
  if (callUs == 0)
    startTrial(asTensor(a), asTensor(b), asTensor(out));
  return asTensor(a).columns == asTensor(b).rows ? ok : failed;
}

int aclnnMatmul(void *workspace, uint64_t bytes, void *, void *) {
  clockUs += callUs;
  return workspace && bytes >= 64 ? ok : failed;
}
}
// NOLINTEND(misc-use-internal-linkage)
