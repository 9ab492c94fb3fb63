# The rules are compiled in as text, so that the program needs no other file.
aoe_embed(rules.json BuiltInRules.inc)

aoe_library(AoeAdvice
  Analysis.cpp
  Cluster.cpp
  CommandLine.cpp
  Compare.cpp
  Environment.cpp
  Query.cpp
  RuleBook.cpp
  Rules/Affinity.cpp
  Rules/AiCpu.cpp
  Rules/Communication.cpp
  Rules/Context.cpp
  Rules/CoreUse.cpp
  Rules/DynamicShapes.cpp
  Rules/FusableRuns.cpp
  Rules/Host.cpp
  Rules/Stalls.cpp
  Timeline.cpp
  Wording.cpp
  USES AoeProfileReaders AoeReportPages NO_MLIR)
target_include_directories(AoeAdvice PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

aoe_library(AoeAdvisor Commands.cpp Passes.cpp USES AoeAdvice AoeDriver)
