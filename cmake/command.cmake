# The commands, and the man page and completions that are made from their tables.
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson>=2.11)
pkg_check_modules(CURSES REQUIRED IMPORTED_TARGET ncursesw)
pkg_check_modules(SQLITE REQUIRED IMPORTED_TARGET sqlite3>=3.31)
pkg_search_module(LUA REQUIRED IMPORTED_TARGET lua5.4 lua-5.4 lua54 lua>=5.4)

# All of a command but its main and its cluster.
file(GLOB_RECURSE verb_sources CONFIGURE_DEPENDS src/cli/*.c src/ledger/*.c src/script/*.c)
list(FILTER verb_sources EXCLUDE REGEX "/main\\.c$|/cli/manual/")
file(GLOB module_headers CONFIGURE_DEPENDS
     include/backtrack/*.h src/base/*.h src/search/*.h src/script/c/module/*.h)
add_custom_command(OUTPUT headers.c DEPENDS cmake/headers.cmake ${module_headers} VERBATIM
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DOUTPUT=headers.c
          -P ${PROJECT_SOURCE_DIR}/cmake/headers.cmake)
add_library(verbs STATIC ${verb_sources} headers.c)
target_link_libraries(verbs PUBLIC PkgConfig::JANSSON PkgConfig::CURSES PkgConfig::SQLITE PkgConfig::LUA)
target_include_directories(verbs PUBLIC include src)

# A command has the whole library inside, and lends it to plug-ins.
function(add_command name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE verbs core)
  set_target_properties(${name} PROPERTIES ENABLE_EXPORTS ON)
endfunction()

add_command(command src/cli/main.c src/cluster/single_process.c)
set_target_properties(command PROPERTIES OUTPUT_NAME backtrack)
if(BACKTRACK_MPI)
  find_package(MPI COMPONENTS C)
endif()
if(BACKTRACK_MPI AND MPI_C_FOUND)
  file(GLOB mpi_sources CONFIGURE_DEPENDS src/cluster/mpi/*.c)
  add_command(backtrack-mpi src/cli/main.c ${mpi_sources})
  target_link_libraries(backtrack-mpi PRIVATE MPI::MPI_C)
endif()

if(NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR)
  file(GLOB manual_sources CONFIGURE_DEPENDS src/cli/manual/*.c)
  add_command(write-manual ${manual_sources} src/cluster/single_process.c)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/manual)
  add_custom_command(OUTPUT manual/backtrack.1 manual/backtrack manual/_backtrack manual/backtrack.fish
    COMMAND write-manual DEPENDS write-manual WORKING_DIRECTORY manual VERBATIM)
  add_custom_target(manual ALL DEPENDS manual/backtrack.1)
endif()

# scripts/playground compiles these. They are named here only so that the linter knows their flags.
file(GLOB playground_sources CONFIGURE_DEPENDS src/playground/*.c)
add_library(playground-sources OBJECT EXCLUDE_FROM_ALL ${playground_sources})
target_link_libraries(playground-sources PRIVATE verbs)
