#include "FuzzSupport.h"

#include "aoe/Import/Onnx.h"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer names it.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  aoe::importOnnx({aoe::test::asText(data, size), "absent/model.onnx"},
                  aoe::test::getQuietContext());
  return 0;
}
