include(GNUInstallDirs)

# The tarball's copies of MLIR and the rest. The folder must be called lib, since
# LLVM's libraries look for each other in $ORIGIN/../lib.
set(AOE_BUNDLE_DIR lib/aoe/lib)

# All that is installed, which leaves out tests and benchmarks.
add_custom_target(AoeProduct)

function(aoe_install_program name)
  cmake_path(RELATIVE_PATH AOE_BUNDLE_DIR BASE_DIRECTORY ${CMAKE_INSTALL_BINDIR}
    OUTPUT_VARIABLE bundle)
  set_target_properties(${name} PROPERTIES
    INSTALL_RPATH "$ORIGIN/${bundle}" INSTALL_RPATH_USE_LINK_PATH ON)
  # Unlike RUNPATH, RPATH also serves the libraries' own dependencies.
  target_link_options(${name} PRIVATE LINKER:--disable-new-dtags)
  add_dependencies(AoeProduct ${name})
  install(TARGETS ${name} RUNTIME_DEPENDENCY_SET AoeLibraries RUNTIME COMPONENT product)
endfunction()
