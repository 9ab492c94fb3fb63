aoe_library(AoeExport OnnxTensor.cpp USES AoeDialect)
aoe_use_onnx(AoeExport)
