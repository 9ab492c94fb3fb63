aoe_library(AoeReport Document.cpp Html.cpp Json.cpp Plot.cpp Terminal.cpp USES AoeSupport NO_MLIR)
