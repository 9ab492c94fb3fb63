aoe_library(AoeSupport ChildProcess.cpp Csv.cpp Files.cpp Text.cpp TextFile.cpp NO_MLIR)
