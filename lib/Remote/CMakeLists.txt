aoe_library(AoeRemote Access.cpp Client.cpp USES AoeTuning NO_MLIR)
