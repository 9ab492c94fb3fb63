// The process in which one trial runs. It frees nothing, since it ends with the
// trial.

#include "Acl.h"
#include "TestMatrices.h"

#include "aoe/Support/Text.h"
#include "aoe/Target/Ascend/Device.h"

#include <iostream>

#include <unistd.h>

using llvm::StringRef;
namespace json = llvm::json;

namespace aoe::npu {
namespace {

using Handle = Acl::Handle;

class Trial {
public:
  Trial(const Acl &acl, const CubeProblem &problem)
      : acl(acl), problem(problem), matrices(problem),
        outputBytes(problem.m * problem.n * problem.elementBytes) {}

  Expected<std::vector<double>> run(int64_t samples) {
    AOE_CHECK(acl.call("aclrtCreateStream", &stream));
    AOE_CHECK(acl.call("aclrtCreateEvent", &start));
    AOE_CHECK(acl.call("aclrtCreateEvent", &end));
    AOE_TRY(a,
            upload(matrices.makeA(), problem.m, problem.k, problem.transposeA));
    AOE_TRY(b,
            upload(matrices.makeB(), problem.k, problem.n, problem.transposeB));
    // All ones are not a number, so an element that is never written shows.
    AOE_TRY(out, upload(std::string(outputBytes, '\xff'), problem.m, problem.n,
                        false));
    AOE_CHECK(time(1).takeError());
    AOE_CHECK(checkOutput());

    constexpr double sampleUs = 500;
    constexpr int64_t mostCalls = 50;
    AOE_TRY(double onceUs, time(2));
    auto calls = int64_t(std::clamp(sampleUs / onceUs, 1.0, double(mostCalls)));
    std::vector<double> times(samples);
    for (double &us : times) {
      AOE_TRY(us, time(calls));
    }
    // A kernel that adds to its output is wrong only from the second call on.
    AOE_CHECK(checkOutput());
    return times;
  }

private:
  struct Matrix {
    Handle tensor = nullptr;
    void *memory = nullptr;
  };

  Expected<void *> allocate(size_t bytes) const {
    void *memory = nullptr;
    AOE_CHECK(acl.call("aclrtMalloc", &memory, bytes, /*policy=*/0));
    return memory;
  }

  Error copy(void *to, const void *from, size_t bytes, int direction) const {
    return acl.call("aclrtMemcpy", to, bytes, from, bytes, direction);
  }

  /// CANN recognises a transpose by the strides of its view.
  Expected<Matrix> upload(const std::string &bytes, int64_t height,
                          int64_t width, bool isTransposed) const {
    AOE_TRY(void *memory, allocate(bytes.size()));
    AOE_CHECK(copy(memory, bytes.data(), bytes.size(), Acl::hostToDevice));
    using Pair = std::array<int64_t, 2>;
    const Pair view{height, width};
    const Pair strides = isTransposed ? Pair{1, height} : Pair{width, 1};
    const Pair storage = isTransposed ? Pair{width, height} : view;
    int half = problem.isBfloat ? Acl::bf16 : Acl::fp16;
    AOE_TRY(Handle tensor,
            acl.evaluate<Handle>("aclCreateTensor", view.data(), uint64_t{2},
                                 problem.elementBytes == 4 ? Acl::fp32 : half,
                                 strides.data(), int64_t{0}, Acl::ndFormat,
                                 storage.data(), uint64_t{2}, memory));
    if (!tensor)
      return makeError("aclCreateTensor failed");
    return Matrix{tensor, memory};
  }

  Error prepare() {
    uint64_t needed = 0;
    // 0 keeps fp32 from being rounded to HF32.
    AOE_CHECK(acl.call("aclnnMatmulGetWorkspaceSize", a.tensor, b.tensor,
                       out.tensor, int8_t{0}, &needed, &executor));
    if (needed > workspaceBytes) {
      AOE_TRY(workspace, allocate(needed));
      workspaceBytes = needed;
    }
    // Without this, each call includes the host's tiling.
    isRepeatable =
        !llvm::errorToBool(acl.call("aclSetAclOpExecutorRepeatable", executor));
    return Error::success();
  }

  /// The mean of `calls` calls, by the device's own clock.
  Expected<double> time(int64_t calls) {
    AOE_CHECK(acl.call("aclrtRecordEvent", start, stream));
    for (int64_t call = 0; call < calls; ++call) {
      if (!isRepeatable)
        AOE_CHECK(prepare());
      AOE_CHECK(
          acl.call("aclnnMatmul", workspace, workspaceBytes, executor, stream));
    }
    AOE_CHECK(acl.call("aclrtRecordEvent", end, stream));
    AOE_CHECK(acl.call("aclrtSynchronizeStream", stream));
    float milliseconds = 0;
    AOE_CHECK(acl.call("aclrtEventElapsedTime", &milliseconds, start, end));
    if (!(milliseconds > 0 && std::isfinite(milliseconds)))
      return makeError("the device's clock gave {} ms", milliseconds);
    return 1e3 * milliseconds / double(calls);
  }

  Error checkOutput() const {
    std::string bytes(outputBytes, '\0');
    AOE_CHECK(copy(bytes.data(), out.memory, bytes.size(), Acl::deviceToHost));
    return matrices.check(bytes);
  }

  const Acl &acl;
  CubeProblem problem;
  TestMatrices matrices;
  size_t outputBytes;
  Handle stream = nullptr, start = nullptr, end = nullptr, executor = nullptr;
  Matrix a, b, out;
  void *workspace = nullptr;
  uint64_t workspaceBytes = 0;
  bool isRepeatable = false;
};

Expected<json::Object> identify(const Acl &acl) {
  AOE_TRY(const char *chip, acl.evaluate<const char *>("aclrtGetSocName"));
  if (!chip)
    return makeError("aclrtGetSocName failed");
  std::array<int32_t, 3> version{};
  bool isKnown = !llvm::errorToBool(
      acl.call("aclrtGetVersion", &version[0], &version[1], &version[2]));
  return json::Object{
      {"chip", toValidUtf8(chip)},
      {"toolchain", isKnown
                        ? fmt::format("AscendCL {}", fmt::join(version, "."))
                        : "AscendCL"}};
}

Expected<json::Object> time(const Acl &acl, const json::Object &request) {
  auto number = [&](StringRef name) {
    return request.getInteger(name).value_or(1);
  };
  auto flag = [&](StringRef name) {
    return request.getBoolean(name).value_or(false);
  };
  CubeProblem problem{.m = number("m"),
                      .n = number("n"),
                      .k = number("k"),
                      .elementBytes = number("bytes"),
                      .transposeA = flag("transpose_a"),
                      .transposeB = flag("transpose_b"),
                      .isBfloat = flag("bfloat")};
  AOE_TRY(std::vector<double> samples,
          Trial(acl, problem).run(number("samples")));
  return json::Object{{"samples_us", samples}};
}

Expected<json::Object> answer(StringRef line) {
  AOE_TRY(json::Value value, json::parse(line));
  if (!value.getAsObject())
    return makeError("the request is no JSON object");
  const json::Object &request = *value.getAsObject();
  // CANN reads these when it is loaded.
  for (auto [variable, name] :
       {std::pair("TUNE_BANK_PATH", "bank"), {"ASCEND_CACHE_PATH", "cache"}})
    if (std::optional<StringRef> path = request.getString(name))
      ::setenv(variable, path->str().c_str(), /*replace=*/1);
  AOE_TRY(Acl acl, Acl::load());
  if (request.getString("task") == "load")
    return json::Object();
  auto device = int32_t(request.getInteger("device").value_or(0));
  AOE_CHECK(acl.call("aclInit", static_cast<const char *>(nullptr)));
  AOE_CHECK(acl.call("aclrtSetDevice", device));
  Expected<json::Object> result = request.getString("task") == "identify"
                                      ? identify(acl)
                                      : time(acl, request);
  llvm::consumeError(acl.call("aclrtResetDevice", device));
  llvm::consumeError(acl.call("aclFinalize"));
  return result;
}

} // namespace

int serveDeviceRequest() {
  // CANN may log to standard output, which is how we answer.
  llvm::raw_fd_ostream parent(::dup(STDOUT_FILENO), /*shouldClose=*/true);
  ::dup2(STDERR_FILENO, STDOUT_FILENO);
  std::string line;
  if (!std::getline(std::cin, line))
    return EXIT_FAILURE;
  Expected<json::Object> result = answer(line);
  parent << json::Value(
                result
                    ? std::move(*result)
                    : json::Object{{"failure",
                                    toValidUtf8(toString(result.takeError()))}})
         << '\n';
  return EXIT_SUCCESS;
}

} // namespace aoe::npu
