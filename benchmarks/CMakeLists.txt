add_executable(aoe-compare-searches CompareSearches.cpp)
target_link_libraries(aoe-compare-searches PRIVATE AoeTargetHost)
aoe_use_mlir(aoe-compare-searches)
