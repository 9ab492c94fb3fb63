aoe_library(AoeTuning
  Bank.cpp
  Explore.cpp
  GeneticStrategy.cpp
  LearnedModel.cpp
  MeasuredSearch.cpp
  PolicyStrategy.cpp
  PredictedSearch.cpp
  Proposer.cpp
  Schedule.cpp
  Strategy.cpp
  Tuner.cpp
  USES AoeSupport SQLite::SQLite3
  NO_MLIR)
target_link_libraries(AoeTuning PRIVATE Eigen3::Eigen)
