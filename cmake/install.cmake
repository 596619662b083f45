# Every installed file finds the others by relative paths, so any --prefix works.
include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/backtrack)
file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
file(RELATIVE_PATH pc_to_include
     ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
if(BUILD_SHARED_LIBS)
  set_target_properties(${commands} PROPERTIES INSTALL_RPATH "$ORIGIN/${bin_to_lib}")
endif()

list(TRANSFORM CMAKE_DL_LIBS PREPEND -l OUTPUT_VARIABLE dl_flag)
configure_file(cmake/backtrack.pc.in backtrack.pc @ONLY)
write_basic_package_version_file(backtrack-config-version.cmake COMPATIBILITY SameMajorVersion)

install(TARGETS ${commands})
install(TARGETS backtrack EXPORT backtrack-targets)
install(DIRECTORY include/backtrack TYPE INCLUDE)
install(EXPORT backtrack-targets NAMESPACE backtrack:: DESTINATION ${package_dir})
install(FILES cmake/backtrack-config.cmake ${PROJECT_BINARY_DIR}/backtrack-config-version.cmake
        DESTINATION ${package_dir})
install(FILES ${PROJECT_BINARY_DIR}/backtrack.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
install(DIRECTORY examples/slurm DESTINATION ${CMAKE_INSTALL_DATADIR}/backtrack USE_SOURCE_PERMISSIONS)
install(FILES LICENSE TYPE DOC)
