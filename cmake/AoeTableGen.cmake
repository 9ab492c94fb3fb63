find_program(AOE_TABLEGEN mlir-tblgen REQUIRED
  HINTS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH)

# aoe_tablegen(LIST INPUT OUTPUT FLAGS...) generates OUTPUT and adds it to LIST.
function(aoe_tablegen list input output)
  set(file ${CMAKE_CURRENT_BINARY_DIR}/${output})
  cmake_path(GET file PARENT_PATH folder)
  file(MAKE_DIRECTORY ${folder})
  list(TRANSFORM MLIR_INCLUDE_DIRS PREPEND -I OUTPUT_VARIABLE includes)
  add_custom_command(OUTPUT ${file}
    COMMAND ${AOE_TABLEGEN} ${ARGN} ${includes} -I${PROJECT_SOURCE_DIR}/include
            ${CMAKE_CURRENT_SOURCE_DIR}/${input} --write-if-changed
            -o ${file} -d ${file}.d
    DEPENDS ${input}
    DEPFILE ${file}.d
    COMMENT "Generating ${output}"
    VERBATIM)
  set(${list} ${${list}} ${file} PARENT_SCOPE)
endfunction()
