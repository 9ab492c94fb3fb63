aoe_library(AoeTuning
  Bank.cpp
  Explore.cpp
  GeneticStrategy.cpp
  MeasuredSearch.cpp
  ModelCorrection.cpp
  PolicyStrategy.cpp
  PredictedSearch.cpp
  Schedule.cpp
  Strategy.cpp
  Tuner.cpp
  USES AoeSupport SQLite::SQLite3
  NO_MLIR)
