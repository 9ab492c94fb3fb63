aoe_library(AoeDriver
  ChooseGears.cpp
  Convert.cpp
  GearChoice.cpp
  ObservedShapes.cpp
  Pipeline.cpp
  RunModel.cpp
  Session.cpp
  TestData.cpp
  USES AoeExport AoeImport AoePasses AoeTargetAscend AoeTargetHost)
