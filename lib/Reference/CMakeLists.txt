aoe_library(AoeReference
  Elementwise.cpp
  HalfPrecision.cpp
  Indexing.cpp
  Interpreter.cpp
  Opaque/Call.cpp
  Opaque/ControlFlow.cpp
  Opaque/Fused.cpp
  Opaque/Indexing.cpp
  Opaque/Math.cpp
  Opaque/Network.cpp
  Opaque/Quantized.cpp
  Opaque/Recurrent.cpp
  Opaque/Selection.cpp
  Products.cpp
  Quantization.cpp
  QuickProducts.cpp
  Reductions.cpp
  Resize.cpp
  Tensor.cpp
  USES AoeDialect)
target_link_libraries(AoeReference PRIVATE Eigen3::Eigen)
