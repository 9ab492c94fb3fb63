# aoe_tune_model(NAME MODEL FILE [SOC_VERSION CHIP] [JOB_TYPE 1|2] [INPUT_SHAPE SHAPE...]
#                [OUTPUT NAME] [BANK DIR] [FLAGS FLAG...] [DEPENDS FILE...] [EXCLUDE_FROM_ALL])
#
# Adds the target NAME, which runs aoe. docs/embedding.md describes the arguments.
cmake_policy(PUSH)
cmake_policy(VERSION 3.21...3.25)

function(aoe_tune_model name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "EXCLUDE_FROM_ALL"
    "MODEL;SOC_VERSION;JOB_TYPE;OUTPUT;BANK" "INPUT_SHAPE;FLAGS;DEPENDS")
  if(ARG_UNPARSED_ARGUMENTS OR NOT ARG_MODEL)
    message(FATAL_ERROR
      "aoe_tune_model(${name}) needs MODEL, and does not know '${ARG_UNPARSED_ARGUMENTS}'")
  endif()
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${name}.aoe")
  if(NOT ARG_JOB_TYPE)
    set(ARG_JOB_TYPE 1)
  endif()
  if(NOT ARG_BANK)
    set(ARG_BANK "${folder}/bank")
  endif()
  cmake_path(ABSOLUTE_PATH ARG_MODEL)
  cmake_path(ABSOLUTE_PATH ARG_BANK BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

  # ATC's values hold semicolons, at which CMake would split them.
  set(flags)
  foreach(flag IN LISTS ARG_FLAGS)
    string(REPLACE ";" "$<SEMICOLON>" flag "${flag}")
    list(APPEND flags "${flag}")
  endforeach()
  if(ARG_INPUT_SHAPE)
    string(REPLACE "\\;" ";" shapes "${ARG_INPUT_SHAPE}")
    string(REPLACE ";" "$<SEMICOLON>" shapes "${shapes}")
    list(APPEND flags "--input_shape=${shapes}")
  endif()
  if(ARG_SOC_VERSION)
    list(APPEND flags "--soc_version=${ARG_SOC_VERSION}")
  endif()
  if(ARG_OUTPUT)
    cmake_path(ABSOLUTE_PATH ARG_OUTPUT BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
    list(APPEND flags "--output=${ARG_OUTPUT}")
  endif()

  # Make, unlike Ninja, does not notice a changed command line.
  file(GENERATE OUTPUT "${folder}/flags.txt"
    CONTENT "${ARG_MODEL}\n${ARG_JOB_TYPE}\n${ARG_BANK}\n${flags}\n")
  add_custom_command(OUTPUT "${folder}/result.json"
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${ARG_BANK}"
    COMMAND "${CMAKE_COMMAND}" -E env "TUNE_BANK_PATH=${ARG_BANK}" "$<TARGET_FILE:AOE::aoe>"
      "--job_type=${ARG_JOB_TYPE}" "--model=${ARG_MODEL}" "--report=${folder}/report"
      "--result=${folder}/result.json" "--depfile=${folder}/result.d" ${flags}
    DEPENDS AOE::aoe "${ARG_MODEL}" "${folder}/flags.txt" ${ARG_DEPENDS}
    DEPFILE "${folder}/result.d"
    WORKING_DIRECTORY "${folder}"
    COMMENT "Tuning ${name}"
    VERBATIM)
  if(NOT ARG_EXCLUDE_FROM_ALL)
    set(all ALL)
  endif()
  add_custom_target(${name} ${all} DEPENDS "${folder}/result.json")
endfunction()

cmake_policy(POP)
