aoe_library(AoeExport
  Onnx/GraphExporter.cpp
  Onnx/Model.cpp
  Onnx/Operators.cpp
  Onnx/Opsets.cpp
  Onnx/Tensors.cpp
  USES AoeDialect)
aoe_use_onnx(AoeExport)
