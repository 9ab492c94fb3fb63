aoe_library(AoeSupport ChildProcess.cpp Files.cpp Text.cpp NO_MLIR)
