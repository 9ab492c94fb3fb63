aoe_embed(fitted.ini FittedConstants.inc)

aoe_library(AoeTargetAscend
  AscendTarget.cpp
  Bank/Export.cpp
  Bank/Folder.cpp
  Bank/MatMulKey.cpp
  Bank/RuntimeKb.cpp
  Calibration/Fit.cpp
  Calibration/Validation.cpp
  Chip.cpp
  ChipFile.cpp
  Constants.cpp
  Cube/CorePipes.cpp
  Cube/Cost.cpp
  Cube/DefaultBlock.cpp
  Cube/DefaultTiling.cpp
  Cube/Gain.cpp
  Cube/L2Groups.cpp
  Cube/SplitK.cpp
  Cube/Task.cpp
  Cube/Tiling.cpp
  Delivery.cpp
  Detours.cpp
  Device/Acl.cpp
  Device/Device.cpp
  Device/Runner.cpp
  Device/TestMatrices.cpp
  Device/Worker.cpp
  Problems.cpp
  Safety/Contracts.cpp
  VectorProblem.cpp
  VectorTask.cpp
  USES AoeTarget)
target_include_directories(AoeTargetAscend PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(AoeTargetAscend PRIVATE Eigen3::Eigen ${CMAKE_DL_LIBS})
