# CPack reads this for each package. The .deb depends on what the tarball bundles.
list(GET CPACK_INSTALL_CMAKE_PROJECTS 0 build_dir)
set(CPACK_INSTALL_CMAKE_PROJECTS ${build_dir} aoe-mlir product /)
if(NOT CPACK_GENERATOR STREQUAL DEB)
  list(APPEND CPACK_INSTALL_CMAKE_PROJECTS ${build_dir} aoe-mlir bundle /)
endif()
