# libbacktrack: one set of objects, as a shared library and as a static one.
pkg_check_modules(GMP REQUIRED IMPORTED_TARGET gmp)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS
     src/base/*.c src/graph/*.c src/search/*.c src/run/*.c src/estimate/*.c src/parallel/*.c src/problem/*.c
     src/queens/*.c src/cover/*.c src/game/*.c src/check/*.c src/subject/*.c src/view/*.c)
add_library(core OBJECT ${library_sources} src/device/device.c kernel_sources.c assets.c)
target_include_directories(core PUBLIC include src)
target_link_libraries(core PUBLIC Threads::Threads PkgConfig::GMP ${CMAKE_DL_LIBS})

# Only these files may use newer instructions; dispatch.c checks the CPU before calling them.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
  set(avx2_options -mavx2 -mbmi -mbmi2 -mpopcnt)
  set_source_files_properties(src/queens/kernels/avx2.c PROPERTIES COMPILE_OPTIONS "${avx2_options}")
  set_source_files_properties(src/queens/kernels/avx512.c PROPERTIES
                              COMPILE_OPTIONS "${avx2_options};-mavx512f;-mavx512bw")
endif()

include(${CMAKE_CURRENT_LIST_DIR}/embedded.cmake)

# OpenCL itself is loaded at run time, so the build needs only its headers.
find_path(OpenCL_INCLUDE_DIR CL/cl.h PATHS ENV CUDA_PATH /usr/local/cuda /opt/rocm PATH_SUFFIXES include)
if(BACKTRACK_OPENCL AND OpenCL_INCLUDE_DIR)
  file(GLOB device_sources CONFIGURE_DEPENDS src/device/opencl/*.c)
  target_include_directories(core SYSTEM PRIVATE ${OpenCL_INCLUDE_DIR})
else()
  message(STATUS "Building without OpenCL, so without --gpu")
  set(device_sources src/device/no_opencl.c)
endif()
target_sources(core PRIVATE ${device_sources})

add_library(backtrack SHARED $<TARGET_OBJECTS:core>)
add_library(backtrack-static STATIC $<TARGET_OBJECTS:core>)
set_target_properties(backtrack PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
set_target_properties(backtrack-static PROPERTIES OUTPUT_NAME backtrack EXPORT_NAME static)
add_library(backtrack::backtrack ALIAS backtrack)
add_library(backtrack::static ALIAS backtrack-static)
foreach(library backtrack backtrack-static)
  target_include_directories(${library} INTERFACE
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_link_libraries(${library} PRIVATE Threads::Threads ${GMP_LDFLAGS} ${CMAKE_DL_LIBS})
endforeach()
if(NOT APPLE)
  target_link_options(backtrack PRIVATE -Wl,--version-script=${PROJECT_SOURCE_DIR}/cmake/symbols.map)
  set_target_properties(backtrack PROPERTIES LINK_DEPENDS ${PROJECT_SOURCE_DIR}/cmake/symbols.map)
endif()
