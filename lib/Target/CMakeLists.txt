aoe_library(AoeTarget Subgraphs.cpp Target.cpp TaskKey.cpp USES AoeDialect AoeTuning)

add_subdirectory(Ascend)
add_subdirectory(Host)
