// Each case breaks one rule if the tiling key is odd, and only just keeps it if
// the key is even. A comment marks the line of the fault, with its rule and any
// flags that the case needs.

#include "kernel_operator.h"

using namespace AscendC;

template <HardEvent event>
static void sync(bool isDone = true) {
  if (!isDone)
    return;
  SetFlag<event>(EVENT_ID7);
  WaitFlag<event>(EVENT_ID7);
}

extern "C" __global__ __aicore__ void rules(GM_ADDR x, GM_ADDR y,
                                            GM_ADDR workspace) {
  const int bad = TILING_KEY_VAR % 2;
  int passed = 0;
  auto next = [&] { return passed++ == int(TILING_KEY_VAR / 2); };
  const int block = GetBlockIdx();

  // x and y have 256 floats each.
  GlobalTensor<float> in, out, work;
  in.SetGlobalBuffer((__gm__ float *)x);
  out.SetGlobalBuffer((__gm__ float *)y);
  work.SetGlobalBuffer((__gm__ float *)workspace);

  TPipe pipe;
  TBuf<> first, second, third, extra;
  TQue<QuePosition::VECIN, 1> queue, other;
  TQue<QuePosition::VECOUT, 1> results;
  pipe.InitBuffer(first, 1024);
  pipe.InitBuffer(second, 1024);
  pipe.InitBuffer(third, 1024);
  pipe.InitBuffer(queue, 2, 512);
  pipe.InitBuffer(results, 1, 1024);
  const int freeBytes = TOTAL_UB_SIZE - 5 * 1024;
  // Only `a` is defined.
  auto a = first.Get<float>(), b = second.Get<float>(), c = third.Get<float>();
  auto bits = c.ReinterpretCast<uint8_t>();
  auto halves = b.ReinterpretCast<half>();
  Duplicate(a, 1.0f, 256);
  PipeBarrier<PIPE_ALL>();
  const DataCopyPadExtParams<float> noPadding;

  // Capacity and bounds.
  if (next())
    pipe.InitBuffer(extra, freeBytes + bad); // ub-capacity
  if (next())
    pipe.InitBuffer(extra, freeBytes + bad); // ub-capacity 310P3
  if (next())
    pipe.InitBuffer(other, 58 + bad, 32); // ub-capacity
  if (next()) {
    pipe.InitBuffer(extra, freeBytes - 8192 + bad);
    Brcb(b, a, 1, {1, 8}); // ub-capacity 310P3 --strict
  }
  if (next()) {
    pipe.InitBuffer(extra, freeBytes);
    auto top = extra.Get<float>()[(freeBytes - 8192) / 4 + (bad ? 0 : 32)];
    Duplicate(top, 1.0f, 8);
    Select(b, a, a, 0.0f, SELMODE::VSEL_TENSOR_SCALAR_MODE, 64);
    top.GetValue(0); // uninitialised
  }
  if (next())
    Abs(b, a, 256 + bad); // ub-bounds
  if (next())
    Abs(b, a, 64, 2, {1, 1, uint8_t(24 + bad), 8}); // ub-bounds
  if (next())
    a.SetValue(255 + bad, 0); // ub-bounds
  if (next())
    Abs(bad ? extra.Get<float>() : b, a, 8); // ub-bounds
  if (next())
    DataCopy(b, in[255 + bad], 8); // gm-bounds
  if (next())
    DataCopy(out[248 + bad], a, 8); // gm-bounds
  if (next())
    DataCopyPad(b, in[250 + bad], {1, 24, 0, 0, 0}, noPadding); // gm-bounds
  if (next())
    DataCopy(bad ? in : out, a, 8); // gm-bounds
  if (next())
    in.GetValue(-bad); // gm-bounds

  // Alignment and limits.
  if (next())
    Abs(b[8 - bad], a, 8); // alignment
  if (next())
    DataCopy(b[8 - bad], in[1], 8); // alignment
  if (next())
    DataCopy(b, in, 8 + bad); // alignment
  if (next())
    Compare(bits, a, a, CMPMODE::LT, 64 + 8 * bad); // alignment
  if (next())
    BlockReduceSum(b[8 - 4 * bad], a, 1, 64, 1, 1, 8); // alignment
  if (next())
    Abs(b, a, 64, 255 + bad, {1, 1, 0, 0}); // repeat-limit
  if (next()) {
    BinaryRepeatParams strides;
    strides.src0RepStride = 255 + bad;
    Add(b, a, a, 64, 1, strides); // repeat-limit
  }
  if (next())
    Abs(b, a, 64 + bad, 1, {}); // mask-limit
  if (next())
    Duplicate(halves, half(0), 128 + bad, 1, 1, 8); // mask-limit
  if (next()) {
    uint64_t mask[] = {1, uint64_t(bad)};
    Abs(b, a, mask, 1, {}); // mask-limit
  }
  if (next()) {
    pipe.InitBuffer(extra, 4096 * 32);
    DataCopyParams rows{uint16_t(4095 + bad), 1, 0, 0};
    DataCopy(extra.Get<float>(), work, rows); // copy-limit
  }
  if (next()) {
    DataCopyPadExtParams<float> padding{true, 0, uint8_t(8 + bad), 0};
    DataCopyPad(b, in, {1, 4, 0, 0, 0}, padding); // copy-limit
  }

  // Types and calls, by chip.
  if (next()) {
    auto brains = a.ReinterpretCast<bfloat16_t>();
    Cast(b, brains, RoundMode::CAST_NONE, 8);
    if (bad)
      Add(brains, brains, brains, 8); // type
  }
  if (next())
    Cast(halves, a, RoundMode(bad), 8); // type 310P3
  if (next() && bad)
    Cast(b, a.ReinterpretCast<bfloat16_t>(), RoundMode(0), 8); // type 310P3
  if (next() && bad)
    DataCopyPad(out, a, DataCopyParams{1, 4, 0, 0}); // unsupported-call 310P3
  if (next()) {
    in.SetL2CacheHint(bad ? CacheMode::CACHE_MODE_DISABLE
                          : CacheMode::CACHE_MODE_NORMAL);
    DataCopy(b, in, 8); // unsupported-call 310P3
  }
  if (next()) {
    auto kind =
        bad ? ReduceOrder::ORDER_ONLY_VALUE : ReduceOrder::ORDER_VALUE_INDEX;
    WholeReduceMax(b, a, 64, 1, 1, 1, 8, kind); // unsupported-call 310P3
  }
  if (next())
    Abs(a[bad ? 64 : 0], a, 128); // overlap
  if (next()) {
    uint8_t stride = bad;
    Add(a, a[128], a, 64, 2, {1, 1, 1, stride, 8, stride}); // overlap
  }

  if (next())
    Abs(a, a[bad ? 56 : 64], 64); // overlap --strict
  if (next())
    Tanh(bad ? a : b, a, bits, 64); // overlap --strict

  // Undefined data.
  if (next())
    Add(b, a, bad ? c : a, 64); // uninitialised
  if (next()) {
    Duplicate(b, 0.0f, 60 - bad);
    Exp(c, b, 64); // uninitialised
    WholeReduceSum(a, c, 60, 1, 1, 1, 8);
    sync<HardEvent::V_MTE3>();
    DataCopy(out, a, 8);
  }
  if (next()) {
    // A byte of the comparison holds defined and undefined bits.
    Duplicate(b, 0.0f, 5 - bad);
    CompareScalar(bits, b, 0.0f, CMPMODE::EQ, 64); // uninitialised
    Select(a, bits, a, 2.0f, SELMODE::VSEL_TENSOR_SCALAR_MODE, 5);
    sync<HardEvent::V_MTE3>();
    DataCopy(out, a, 8);
  }
  if (next()) {
    DataCopyPad(b, in, {1, 4, 0, 0, 0}, {!bad, 0, 7, 0});
    b.GetValue(7); // uninitialised
  }
  if (next()) {
    // A later copy may replace the undefined end of a row.
    Duplicate(b, 0.0f, 4);
    sync<HardEvent::V_MTE3>();
    DataCopy(out, b, 8); // uninitialised
    PipeBarrier<PIPE_MTE3>();
    DataCopy(out[4 + bad], a, 8);
  }

  // Queues.
  if (next()) {
    auto one = queue.AllocTensor<float>(), two = queue.AllocTensor<float>();
    if (!bad)
      queue.FreeTensor(one);
    queue.AllocTensor<float>(); // queue
  }
  if (next()) {
    queue.EnQue(queue.AllocTensor<float>());
    if (!bad)
      queue.DeQue<float>();
    queue.EnQue(queue.AllocTensor<float>()); // queue
    queue.DeQue<float>();
  }
  if (next()) {
    if (!bad)
      queue.EnQue(queue.AllocTensor<float>());
    queue.DeQue<float>(); // queue
  }
  if (next()) {
    auto tensor = queue.AllocTensor<float>();
    if (bad)
      queue.FreeTensor(tensor);
    queue.FreeTensor(tensor); // queue
  }
  if (next()) {
    auto tensor = queue.AllocTensor<float>();
    if (bad)
      queue.FreeTensor(tensor);
    Abs(tensor, a, 8); // queue
  }
  if (next()) {
    auto tensor = bad ? a : results.AllocTensor<float>();
    results.FreeTensor(tensor); // queue
  }
  if (next())
    (bad ? other : queue).AllocTensor<float>(); // queue
  if (next()) {
    auto tensor = queue.AllocTensor<float>(); // queue --strict
    if (!bad)
      queue.FreeTensor(tensor);
  }
  if (next()) {
    queue.EnQue(queue.AllocTensor<float>()); // queue
    if (!bad)
      queue.DeQue<float>();
  }

  // Events.
  if (next()) {
    SetFlag<HardEvent::V_MTE2>(bad);
    WaitFlag<HardEvent::V_MTE2>(0); // event
  }
  if (next()) {
    SetFlag<HardEvent::V_MTE2>(0);
    SetFlag<HardEvent::V_MTE2>(!bad); // event
    WaitFlag<HardEvent::V_MTE2>(0);
    WaitFlag<HardEvent::V_MTE2>(1);
  }
  if (next()) {
    SetFlag<HardEvent::V_MTE2>(0); // event
    if (!bad)
      WaitFlag<HardEvent::V_MTE2>(0);
  }
  if (next()) {
    SetFlag<HardEvent::V_MTE2>(7 + bad); // event
    WaitFlag<HardEvent::V_MTE2>(7);
  }
  if (next())
    for (int count = 0; count < 8 + bad; ++count)
      pipe.AllocEventID<HardEvent::V_S>(); // event
  if (next()) {
    if (block == 0 || !bad)
      SyncAll();
    PipeBarrier<PIPE_ALL>(); // event --blocks=2
  }

  // The order between pipes.
  if (next()) {
    DataCopy(b, in, 64);
    sync<HardEvent::MTE2_V>(!bad);
    Abs(c, b, 64); // missing-sync
  }
  if (next()) {
    // The flag must be set after the copy.
    SetFlag<HardEvent::MTE2_V>(0);
    DataCopy(b, in, 64);
    SetFlag<HardEvent::MTE2_V>(1);
    WaitFlag<HardEvent::MTE2_V>(!bad);
    Abs(c, b, 64); // missing-sync
    WaitFlag<HardEvent::MTE2_V>(bad);
  }
  if (next()) {
    Abs(b, a, 64);
    sync<HardEvent::V_MTE3>(!bad);
    DataCopy(out, b, 64); // missing-sync
  }
  if (next()) {
    Abs(b, a, 64);
    DataCopy(a[bad ? 56 : 64], in, 8); // missing-sync
  }
  if (next()) {
    // The order is transitive.
    DataCopy(out, a, 64);
    sync<HardEvent::MTE3_V>();
    sync<HardEvent::V_MTE2>(!bad);
    DataCopy(a, in, 64); // missing-sync
  }
  if (next()) {
    DataCopy(out, a, 8);
    if (!bad)
      PipeBarrier<PIPE_MTE3>();
    DataCopy(out[4], a, 8); // missing-sync
  }
  if (next()) {
    DataCopy(work, a, 8);
    sync<HardEvent::MTE3_MTE2>(!bad);
    DataCopy(b, work, 8); // missing-sync
  }
  if (next()) {
    Abs(b, a, 64);
    if (!bad)
      PipeBarrier<PIPE_V>();
    Abs(c, b, 64); // missing-sync --strict
  }
  if (next()) {
    Abs(b, a, 64);
    sync<HardEvent::V_S>(!bad);
    b.GetValue(0); // missing-sync --strict
  }
  if (next()) {
    b.SetValue(0, 1);
    sync<HardEvent::S_V>(!bad);
    Abs(c, b, 1); // missing-sync --strict
  }

  // Several cores.
  if (next())
    DataCopy(out[block * (8 - bad)], a, 8); // core-race --blocks=2
  if (next())
    out.SetValue(block * (16 - bad), 1); // core-race --blocks=2
  if (next()) {
    if (!bad)
      SetAtomicAdd<float>();
    DataCopy(out, a, 8); // core-race --blocks=2
  }
  if (next()) {
    work.SetValue(block * 16, 1);
    if (!bad)
      SyncAll();
    work.GetValue(0); // uninitialised --blocks=3
  }

  // A kernel that does not end well.
  if (next())
    ascendc_assert(!bad, "for the test"); // assertion
  if (next()) {
    a.GetValue(0); // crash
    *(volatile int *)(bad ? nullptr : workspace) = 0;
  }
  if (next()) {
    a.GetValue(0); // timeout --timeout=0.2
    for (volatile int spins = bad; spins;)
      ;
  }
}
