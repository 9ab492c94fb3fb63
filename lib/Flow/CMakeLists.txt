aoe_embed(${PROJECT_SOURCE_DIR}/share/deploy/compare.py CompareScript.inc)

aoe_library(AoeFlow
  AtcChecks.cpp
  Commands.cpp
  Deploy.cpp
  Flags.cpp
  Flow.cpp
  Job.cpp
  NamedNodes.cpp
  Outcome.cpp
  Setting.cpp
  Tuning.cpp
  USES AoeDriver)
target_include_directories(AoeFlow PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
