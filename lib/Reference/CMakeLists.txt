aoe_library(AoeReference
  Elementwise.cpp
  Indexing.cpp
  Interpreter.cpp
  Products.cpp
  Reductions.cpp
  Resize.cpp
  Tensor.cpp
  USES AoeDialect)
