# The rules are compiled in as text, so that the program needs no other file.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS rules.json)
file(READ rules.json rules)
file(CONFIGURE OUTPUT BuiltInRules.inc CONTENT "R\"json(@rules@)json\"\n" @ONLY)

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
