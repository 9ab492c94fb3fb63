aoe_library(AoeReference
  Elementwise.cpp
  Indexing.cpp
  Interpreter.cpp
  Opaque/Call.cpp
  Opaque/ControlFlow.cpp
  Opaque/Indexing.cpp
  Opaque/Math.cpp
  Opaque/Network.cpp
  Opaque/Quantized.cpp
  Opaque/Recurrent.cpp
  Opaque/Selection.cpp
  Products.cpp
  Quantization.cpp
  Reductions.cpp
  Resize.cpp
  Tensor.cpp
  USES AoeDialect)
