# Gives the target backtrack::backtrack.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
if(NOT TARGET PkgConfig::GMP)
  find_dependency(PkgConfig)
  pkg_check_modules(GMP REQUIRED QUIET IMPORTED_TARGET gmp)
endif()
include(${CMAKE_CURRENT_LIST_DIR}/backtrack-targets.cmake)
