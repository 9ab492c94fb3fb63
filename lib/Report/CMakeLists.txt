aoe_library(AoeReport Document.cpp Html.cpp Json.cpp Terminal.cpp USES AoeSupport NO_MLIR)
