aoe_library(AoeImport
  GraphFile.cpp
  Onnx/Functions.cpp
  Onnx/GraphImporter.cpp
  Onnx/MathConverters.cpp
  Onnx/Model.cpp
  Onnx/ModelFile.cpp
  Onnx/NetworkConverters.cpp
  Onnx/Node.cpp
  Onnx/NodeOrder.cpp
  Onnx/TensorConverters.cpp
  Onnx/Tensors.cpp
  USES AoeDialect)
aoe_use_onnx(AoeImport)
