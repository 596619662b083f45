# Every installed file finds the others by relative paths, so any --prefix works.
include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/backtrack)
set(data_dir ${CMAKE_INSTALL_DATADIR})
set(made ${PROJECT_BINARY_DIR})
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME main)

file(RELATIVE_PATH pc_to_include
     ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(TRANSFORM CMAKE_DL_LIBS PREPEND -l OUTPUT_VARIABLE dl_flag)
list(JOIN GMP_LDFLAGS " " gmp_flags)
configure_file(cmake/backtrack.pc.in backtrack.pc @ONLY)
write_basic_package_version_file(backtrack-config-version.cmake COMPATIBILITY SameMajorVersion)

install(TARGETS command)
install(TARGETS backtrack backtrack-static EXPORT backtrack-targets)
install(DIRECTORY include/backtrack TYPE INCLUDE)
install(EXPORT backtrack-targets NAMESPACE backtrack:: DESTINATION ${package_dir})
install(FILES cmake/backtrack-config.cmake ${made}/backtrack-config-version.cmake DESTINATION ${package_dir})
install(FILES ${made}/backtrack.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

install(FILES README.md CHANGELOG.md LICENSE TYPE DOC)
install(DIRECTORY docs examples TYPE DOC USE_SOURCE_PERMISSIONS PATTERN CMakeLists.txt EXCLUDE)

if(TARGET manual)
  install(FILES ${made}/manual/backtrack.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES ${made}/manual/backtrack DESTINATION ${data_dir}/bash-completion/completions)
  install(FILES ${made}/manual/backtrack.fish DESTINATION ${data_dir}/fish/vendor_completions.d)
  # Debian's zsh looks in the second under /usr, and every other in the first.
  install(FILES ${made}/manual/_backtrack DESTINATION ${data_dir}/zsh/site-functions)
  install(FILES ${made}/manual/_backtrack DESTINATION ${data_dir}/zsh/vendor-completions)
endif()

# A package of its own, so that only those who want it need MPI.
if(TARGET backtrack-mpi)
  install(TARGETS backtrack-mpi COMPONENT mpi)
endif()
