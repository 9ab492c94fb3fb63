aoe_library(AoeTargetAscend
  AscendTarget.cpp
  BaseKernelRules.cpp
  Chip.cpp
  CubeCost.cpp
  CubeTask.cpp
  CubeTiling.cpp
  DefaultTiling.cpp
  Delivery.cpp
  Problems.cpp
  RuntimeKb.cpp
  VectorTask.cpp
  USES AoeTarget)
