cmake_minimum_required(VERSION 3.21)
project(tuned-router C)

find_package(AOE REQUIRED)

# Builds router.om where there is an atc, and else router_deploy/.
aoe_tune_model(router MODEL ../router.mlir SOC_VERSION Ascend910B3 OUTPUT router)

add_executable(tune tune.c)
target_link_libraries(tune PRIVATE AOE::api)
