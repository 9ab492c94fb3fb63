#include "aoe/Passes/PassSupport.h"

using namespace mlir;
using namespace aoe::ascend;

namespace aoe {
#define GEN_PASS_DEF_SETHARDWARE
#include "aoe/Passes/Passes.h.inc"

namespace {

class SetHardware : public impl::SetHardwareBase<SetHardware> {
public:
  using Base::Base;

  void runOnOperation() override {
    if (aiCores != 0)
      getOperation()->setAttr(
          attr::aiCores, Builder(&getContext()).getI64IntegerAttr(aiCores));
  }
};

} // namespace
} // namespace aoe
