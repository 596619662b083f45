# Every build compiles the fuzzers, so that they are linted and kept in step. BACKTRACK_FUZZ links them.
foreach(name boards dlx positions options)
  add_library(fuzz_${name}_code OBJECT ${name}.c)
  target_link_libraries(fuzz_${name}_code PRIVATE verbs)
  if(BACKTRACK_FUZZ)
    add_executable(fuzz_${name} ../c/boards.c ${PROJECT_SOURCE_DIR}/src/cluster/single_process.c)
    target_link_libraries(fuzz_${name} PRIVATE fuzz_${name}_code verbs core -fsanitize=fuzzer)
  endif()
endforeach()
