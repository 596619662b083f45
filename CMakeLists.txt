cmake_minimum_required(VERSION 3.18)

file(STRINGS include/backtrack/api.h version REGEX "^#define BT_VERSION_")
string(REGEX MATCHALL "[0-9]+" version "${version}")
list(JOIN version . version)
project(backtrack VERSION ${version} DESCRIPTION "Exhaustive search on an explicit stack" LANGUAGES C)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

option(BACKTRACK_TESTS "Build the tests, if cmocka is found" ON)
option(BACKTRACK_MPI "Build backtrack-mpi, if MPI is found" ON)
option(BACKTRACK_OPENCL "Count on GPUs, if the OpenCL headers are found" ON)
option(BACKTRACK_FUZZ "Build the fuzzers, which needs Clang" OFF)
option(BACKTRACK_WERROR "Treat warnings as errors" OFF)
set(BACKTRACK_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined or thread")

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

set(BACKTRACK_WARNINGS -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes
    -Wmissing-prototypes -Wvla $<$<BOOL:${BACKTRACK_WERROR}>:-Werror>)
add_compile_options(${BACKTRACK_WARNINGS} -fno-semantic-interposition -fno-plt)
# Units are cut by arithmetic that must round in the same way on every machine.
add_compile_options(-ffp-contract=off)
add_compile_definitions(_GNU_SOURCE)
# Assertions are on under sanitizers, and off in a release.
if(BACKTRACK_SANITIZE)
  add_compile_options(-fsanitize=${BACKTRACK_SANITIZE} -fno-sanitize-recover=all -g1 -O1 -UNDEBUG)
  add_link_options(-fsanitize=${BACKTRACK_SANITIZE})
endif()
if(BACKTRACK_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

include(GNUInstallDirs)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)

include(cmake/library.cmake)
if(SKBUILD OR (BACKTRACK_TESTS AND NOT BACKTRACK_SANITIZE))
  add_subdirectory(python)
endif()
if(SKBUILD)
  return()
endif()
include(cmake/command.cmake)
include(cmake/install.cmake)
include(cmake/package.cmake)

add_subdirectory(examples)

# The stated baseline of the benchmarks, which is defined as built with -O2.
add_executable(yardstick bench/yardstick.c)
target_compile_options(yardstick PRIVATE -O2)

add_library(queens-plugin MODULE bench/queens_rules.c)
set_target_properties(queens-plugin PROPERTIES PREFIX "")
target_link_libraries(queens-plugin PRIVATE command)
target_include_directories(queens-plugin PRIVATE include)
add_executable(queens-recursion bench/queens_recursion.c)

add_executable(gpu-simulation bench/gpu_simulation.c)
target_include_directories(gpu-simulation PRIVATE src)
target_link_libraries(gpu-simulation PRIVATE backtrack::static m)

if(BACKTRACK_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
