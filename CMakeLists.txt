cmake_minimum_required(VERSION 3.18)
project(backtrack VERSION 0.1.0 DESCRIPTION "Exhaustive search on an explicit stack" LANGUAGES C)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

option(BACKTRACK_TESTS "Build the tests, if cmocka is found" ON)
option(BACKTRACK_MPI "Build backtrack-mpi, if MPI is found" ON)
option(BACKTRACK_OPENCL "Count on GPUs, if the OpenCL headers are found" ON)
option(BACKTRACK_WERROR "Treat warnings as errors" OFF)
set(BACKTRACK_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined or thread")

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

set(BACKTRACK_WARNINGS -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes
    -Wmissing-prototypes -Wvla $<$<BOOL:${BACKTRACK_WERROR}>:-Werror>)
add_compile_options(${BACKTRACK_WARNINGS} -fno-semantic-interposition -fno-plt)
# Units are cut by arithmetic that must round in the same way on every machine.
add_compile_options(-ffp-contract=off)
add_compile_definitions(_GNU_SOURCE)
if(BACKTRACK_SANITIZE)
  add_compile_options(-fsanitize=${BACKTRACK_SANITIZE} -fno-sanitize-recover=all -g)
  add_link_options(-fsanitize=${BACKTRACK_SANITIZE})
endif()

include(GNUInstallDirs)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(GMP REQUIRED IMPORTED_TARGET gmp)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson>=2.11)
pkg_check_modules(CURSES REQUIRED IMPORTED_TARGET ncursesw)
pkg_check_modules(SQLITE REQUIRED IMPORTED_TARGET sqlite3>=3.31)
pkg_search_module(LUA REQUIRED IMPORTED_TARGET lua5.4 lua-5.4 lua54 lua>=5.4)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS
     src/base/*.c src/search/*.c src/run/*.c src/queens/*.c src/cover/*.c src/game/*.c)
add_library(backtrack ${library_sources} src/device/device.c join_source.c)
add_library(backtrack::backtrack ALIAS backtrack)
target_compile_definitions(backtrack PRIVATE BT_VERSION="${PROJECT_VERSION}")
target_include_directories(backtrack PRIVATE src PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(backtrack PRIVATE Threads::Threads PkgConfig::GMP ${CMAKE_DL_LIBS})

file(GLOB kernel_files CONFIGURE_DEPENDS src/queens/device/*.cl src/queens/device/layout.h)
add_custom_command(OUTPUT join_source.c join.cl DEPENDS cmake/kernels.cmake ${kernel_files} VERBATIM
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${PROJECT_SOURCE_DIR}/src/queens/device -DJOINED=join.cl
          -DOUTPUT=join_source.c -P ${PROJECT_SOURCE_DIR}/cmake/kernels.cmake)

# OpenCL itself is loaded at run time, so the build needs only its headers.
find_path(OpenCL_INCLUDE_DIR CL/cl.h PATHS ENV CUDA_PATH /usr/local/cuda /opt/rocm PATH_SUFFIXES include)
if(BACKTRACK_OPENCL AND OpenCL_INCLUDE_DIR)
  file(GLOB device_sources CONFIGURE_DEPENDS src/device/opencl/*.c)
  target_include_directories(backtrack SYSTEM PRIVATE ${OpenCL_INCLUDE_DIR})
else()
  message(STATUS "Building without OpenCL, so without --gpu")
  set(device_sources src/device/absent.c)
endif()
target_sources(backtrack PRIVATE ${device_sources})

# Only these files may use newer instructions; dispatch.c checks the CPU before calling them.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
  set(avx2_options -mavx2 -mbmi -mbmi2 -mpopcnt)
  set_source_files_properties(src/queens/kernels/avx2.c PROPERTIES COMPILE_OPTIONS "${avx2_options}")
  set_source_files_properties(src/queens/kernels/avx512.c PROPERTIES
                              COMPILE_OPTIONS "${avx2_options};-mavx512f;-mavx512bw")
endif()

file(GLOB web_files CONFIGURE_DEPENDS web/*.js web/*.css web/*.html web/*.svg)
add_custom_command(OUTPUT assets.c DEPENDS cmake/embed.cmake ${web_files} VERBATIM
  COMMAND ${CMAKE_COMMAND} -DWEB=${PROJECT_SOURCE_DIR}/web -DOUTPUT=assets.c
          -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake)

file(GLOB view_sources CONFIGURE_DEPENDS src/view/*.c)
add_library(views STATIC ${view_sources} assets.c)
target_include_directories(views PUBLIC src)
target_link_libraries(views PUBLIC backtrack PkgConfig::JANSSON PRIVATE PkgConfig::CURSES)

file(GLOB ledger_sources CONFIGURE_DEPENDS src/ledger/*.c)
add_library(ledger STATIC ${ledger_sources})
target_include_directories(ledger PUBLIC src)
target_link_libraries(ledger PUBLIC backtrack PkgConfig::SQLITE Threads::Threads)

# The two commands differ only in their cluster. Plug-ins call the library's functions in either.
file(GLOB command_sources CONFIGURE_DEPENDS src/cli/*.c src/script/*.c)
add_library(verbs OBJECT ${command_sources})
target_link_libraries(verbs PUBLIC views ledger PkgConfig::LUA ${CMAKE_DL_LIBS})

add_executable(command src/cluster/alone.c)
set_target_properties(command PROPERTIES OUTPUT_NAME backtrack)
set(commands command)
if(BACKTRACK_MPI)
  find_package(MPI COMPONENTS C)
endif()
if(MPI_C_FOUND)
  file(GLOB mpi_sources CONFIGURE_DEPENDS src/cluster/mpi/*.c)
  add_executable(backtrack-mpi ${mpi_sources})
  target_link_libraries(backtrack-mpi PRIVATE MPI::MPI_C)
  list(APPEND commands backtrack-mpi)
endif()
foreach(each IN LISTS commands)
  target_link_libraries(${each} PRIVATE verbs)
  set_target_properties(${each} PROPERTIES ENABLE_EXPORTS ON)
endforeach()

include(cmake/install.cmake)

add_subdirectory(examples)

# The stated baseline of the benchmarks, which is defined as built with -O2.
add_executable(yardstick bench/yardstick.c)
target_compile_options(yardstick PRIVATE -O2)

add_library(queens-plugin MODULE bench/queens_rules.c)
set_target_properties(queens-plugin PROPERTIES PREFIX "")
target_link_libraries(queens-plugin PRIVATE command)
add_executable(queens-recursion bench/queens_recursion.c)
target_include_directories(queens-plugin PRIVATE include)

if(BACKTRACK_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
