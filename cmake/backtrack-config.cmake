# Gives the targets backtrack::backtrack, which is shared, and backtrack::static.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
include(${CMAKE_CURRENT_LIST_DIR}/backtrack-targets.cmake)
