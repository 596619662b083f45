add_subdirectory(fuzz)

add_library(modules OBJECT c/module_problem.c c/module_game.c)
target_include_directories(modules PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)

pkg_check_modules(CMOCKA IMPORTED_TARGET cmocka)
if(NOT CMOCKA_FOUND)
  message(STATUS "cmocka was not found, so the tests are left out")
  return()
endif()

add_library(test_boards OBJECT c/boards.c)
target_include_directories(test_boards PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(test_boards PUBLIC backtrack::static)
# The brute force is not under test, and under sanitizers it would take most of the time.
target_compile_options(test_boards PRIVATE -O3 -fno-sanitize=all)

if(BACKTRACK_SANITIZE MATCHES thread)
  add_compile_definitions(TRIAL_STEP=7)
endif()
file(GLOB suites CONFIGURE_DEPENDS c/test_*.c)
foreach(source IN LISTS suites)
  get_filename_component(suite ${source} NAME_WE)
  add_executable(${suite} ${source})
  target_link_libraries(${suite} PRIVATE test_boards PkgConfig::CMOCKA)
  add_test(NAME ${suite} COMMAND ${suite})
endforeach()
set_tests_properties(test_device_join test_device_colours PROPERTIES COST 100 SKIP_RETURN_CODE 77 ENVIRONMENT
  "POCL_CACHE_DIR=${PROJECT_BINARY_DIR}/pocl;LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/drivers.supp")

# Found in place of the real library by the tests that name its folder.
if(BACKTRACK_OPENCL AND OpenCL_INCLUDE_DIR)
  add_library(faulty_opencl MODULE c/faulty_opencl.c)
  target_include_directories(faulty_opencl SYSTEM PRIVATE ${OpenCL_INCLUDE_DIR})
  target_link_libraries(faulty_opencl PRIVATE ${CMAKE_DL_LIBS})
  set_target_properties(faulty_opencl PROPERTIES C_VISIBILITY_PRESET default OUTPUT_NAME OpenCL SUFFIX .so.1
                        LIBRARY_OUTPUT_DIRECTORY faulty)
endif()

add_executable(kernel_check c/kernel_check.c c/colour_check.c)
target_link_libraries(kernel_check PRIVATE test_boards)
foreach(kernel portable avx2 avx512 neon)
  add_test(NAME kernel_${kernel} COMMAND kernel_check ${kernel})
  set_tests_properties(kernel_${kernel} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()
if(BACKTRACK_SANITIZE MATCHES thread) # these start no thread, or none that the command's tests do not
  set_tests_properties(kernel_portable kernel_avx2 kernel_avx512 test_no_threads test_read
                       test_device_join test_device_colours PROPERTIES DISABLED ON)
endif()

if(NOT APPLE)
  add_library(mock_system MODULE c/mock_system.c)
  target_link_libraries(mock_system PRIVATE ${CMAKE_DL_LIBS})
  set_target_properties(mock_system PROPERTIES C_VISIBILITY_PRESET default)

  add_command(backtrack-scarce c/scarcity.c ../src/cli/main.c ../src/cluster/single_process.c)
  foreach(call malloc calloc realloc aligned_alloc mmap strdup realpath fopen fmemopen
               asprintf pthread_create)
    target_link_options(backtrack-scarce PRIVATE -Wl,--wrap=${call})
  endforeach()
endif()
