aoe_library(AoeDriver
  Convert.cpp
  RunModel.cpp
  Session.cpp
  TestData.cpp
  USES AoeExport AoeImport AoePasses AoeTargetAscend AoeTargetHost)
