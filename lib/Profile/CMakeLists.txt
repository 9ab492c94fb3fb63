aoe_library(AoeProfile ChipObserver.cpp KernelTable.cpp USES AoeSupport NO_MLIR)
