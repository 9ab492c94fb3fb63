find_package(GTest REQUIRED CONFIG)

add_executable(aoe-unit-tests
  Unit/Advisor/TimelineTest.cpp
  Unit/Dialect/DimTest.cpp
  Unit/Driver/GearChoiceTest.cpp
  Unit/Export/OnnxTest.cpp
  Unit/Passes/RewriteTest.cpp
  Unit/Profile/TraceTest.cpp
  Unit/Remote/AccessTest.cpp
  Unit/Support/ChildProcessTest.cpp
  Unit/Support/FilesTest.cpp
  Unit/Target/Ascend/CubeTest.cpp
  Unit/Target/Ascend/PublicDataTest.cpp
  Unit/Target/Ascend/RuntimeKbTest.cpp
  Unit/Target/Ascend/SafetyTest.cpp
  Unit/Target/Host/KernelTest.cpp
  Unit/Target/Host/MachineTest.cpp
  Unit/Target/Host/RoutinesTest.cpp
  Unit/Target/Host/ThreadPoolTest.cpp
  Unit/Tuning/BankTest.cpp
  Unit/Tuning/ExploreTest.cpp
  Unit/Tuning/TunerTest.cpp)
target_link_libraries(aoe-unit-tests PRIVATE AoeAdvice AoeDriver GTest::gmock_main)
target_include_directories(aoe-unit-tests PRIVATE Unit)
aoe_use_mlir(aoe-unit-tests)

add_library(ascendcl MODULE StandIn/AscendStandIn.cpp)
target_link_libraries(ascendcl PRIVATE AoeOptions)
set_target_properties(ascendcl PROPERTIES LIBRARY_OUTPUT_DIRECTORY stand-in)

add_subdirectory(Fuzz)

set(AOE_SHARED_DIR ${PROJECT_SOURCE_DIR}/../shared CACHE PATH
  "Public models and measurements; the tests that need them are skipped without")
configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
configure_file(Unit/lit.site.cfg.py.in Unit/lit.site.cfg.py @ONLY)
