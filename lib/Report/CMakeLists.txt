aoe_library(AoeReport Changes.cpp Document.cpp Html.cpp Json.cpp Plot.cpp Sketch.cpp Terminal.cpp USES AoeSupport NO_MLIR)
