# Flags and include paths that all of our code shares.
add_library(AoeCompileOptions INTERFACE)
target_include_directories(AoeCompileOptions INTERFACE ${PROJECT_SOURCE_DIR}/include)
target_include_directories(AoeCompileOptions SYSTEM INTERFACE
  ${LLVM_INCLUDE_DIRS} ${MLIR_INCLUDE_DIRS} ${PROJECT_BINARY_DIR}/include)
target_compile_options(AoeCompileOptions INTERFACE
  -fno-exceptions -Wall -Wextra -Wno-missing-field-initializers
  $<$<BOOL:${AOE_WARNINGS_AS_ERRORS}>:-Werror>
  # Predictions must not depend on whether the machine fuses multiply-adds.
  -ffp-contract=off)
target_compile_definitions(AoeCompileOptions INTERFACE
  AOE_VERSION="${PROJECT_VERSION}")
add_library(AoeOptions INTERFACE)
target_link_libraries(AoeOptions INTERFACE AoeCompileOptions LLVM fmt::fmt Threads::Threads)

# MLIR's core headers are most of each file's compile time, so parse them once.
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/Precompiled.cpp CONTENT "")
add_library(AoePrecompiled OBJECT ${PROJECT_BINARY_DIR}/Precompiled.cpp)
target_link_libraries(AoePrecompiled PRIVATE AoeOptions)
target_precompile_headers(AoePrecompiled PRIVATE
  <fmt/format.h> <fmt/ranges.h> <llvm/ADT/TypeSwitch.h> <llvm/Support/JSON.h>
  <mlir/Dialect/Func/IR/FuncOps.h> <mlir/IR/BuiltinOps.h>
  <mlir/IR/Matchers.h> <mlir/IR/PatternMatch.h> <mlir/Pass/Pass.h>)

function(aoe_use_mlir name)
  target_link_libraries(${name} PUBLIC MLIR)
  target_precompile_headers(${name} REUSE_FROM AoePrecompiled)
  add_dependencies(${name} AoeGeneratedHeaders)
endfunction()

# aoe_library(NAME SOURCES... [USES LIBRARIES...] [NO_MLIR])
function(aoe_library name)
  cmake_parse_arguments(ARG "NO_MLIR" "" "USES" ${ARGN})
  add_library(${name} STATIC ${ARG_UNPARSED_ARGUMENTS})
  target_link_libraries(${name} PUBLIC AoeOptions ${ARG_USES})
  if(NOT ARG_NO_MLIR)
    aoe_use_mlir(${name})
  endif()
endfunction()

function(aoe_use_onnx name)
  target_link_libraries(${name} PRIVATE onnx_proto protobuf::libprotobuf)
endfunction()

# Writes a file's text as a C++ string, so that programs need no file at run time.
function(aoe_embed file include)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(READ ${file} text)
  file(CONFIGURE OUTPUT ${include} CONTENT "R\"embedded(@text@)embedded\"\n" @ONLY)
endfunction()
