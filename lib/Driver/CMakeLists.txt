aoe_library(AoeDriver
  Bank/Calibrate.cpp
  Bank/CannFiles.cpp
  Bank/Measurements.cpp
  Bank/Outputs.cpp
  Bank/Predict.cpp
  Bank/Records.cpp
  Bank/Tables.cpp
  Bank/Verify.cpp
  ChooseGears.cpp
  Convert.cpp
  GearChoice.cpp
  ObservedShapes.cpp
  Pipeline.cpp
  RunModel.cpp
  Session.cpp
  TestData.cpp
  USES AoeExport AoeImport AoePasses AoeTargetAscend AoeTargetHost)
