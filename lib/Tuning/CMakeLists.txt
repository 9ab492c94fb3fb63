aoe_library(AoeTuning
  Bank.cpp
  Choices.cpp
  Explore.cpp
  GeneticStrategy.cpp
  Keeper.cpp
  LearnedModel.cpp
  MeasuredSearch.cpp
  Misses.cpp
  PolicyStrategy.cpp
  PredictedSearch.cpp
  Proposer.cpp
  Schedule.cpp
  Strategy.cpp
  Tuner.cpp
  USES AoeSupport SQLite::SQLite3
  NO_MLIR)
target_link_libraries(AoeTuning PRIVATE Eigen3::Eigen)
