# The command as WebAssembly, for the playground. scripts/playground configures this with Emscripten,
# and sets SOURCES to the folder that has the sources of Lua, GMP and jansson.
cmake_minimum_required(VERSION 3.18)
project(backtrack-playground LANGUAGES C)
get_filename_component(root ../.. ABSOLUTE)

# Lua's errors are long jumps, which are far faster as WebAssembly's own exceptions.
set(everywhere -O2 -sSUPPORT_LONGJMP=wasm)
add_compile_options(${everywhere})
add_compile_definitions(NDEBUG _GNU_SOURCE "MINI_GMP_LIMB_TYPE=long long")

set(json_inline inline)
foreach(feature long_long localeconv atomic_builtins sync_builtins)
  set(json_have_${feature} 1)
endforeach()
configure_file(${SOURCES}/jansson/src/jansson_config.h.in jansson_config.h @ONLY)
file(CONFIGURE OUTPUT jansson_private_config.h CONTENT "#define HAVE_STDINT_H 1\n")
file(GLOB borrowed ${SOURCES}/lua5.4/src/*.c ${SOURCES}/jansson/src/*.c)
list(FILTER borrowed EXCLUDE REGEX "/luac?\\.c$")
add_library(borrowed STATIC ${borrowed} ${SOURCES}/gmp/mini-gmp/mini-gmp.c)
target_compile_definitions(borrowed PRIVATE HAVE_CONFIG_H)
target_include_directories(borrowed SYSTEM PUBLIC ${SOURCES}/lua5.4/src ${SOURCES}/jansson/src
                           ${SOURCES}/gmp/mini-gmp ${PROJECT_BINARY_DIR})

# This folder takes the place of all that needs a terminal, a database, a compiler or signals.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${root}/src/*.c)
list(FILTER sources EXCLUDE REGEX
     "/src/(ledger|cluster/mpi|device/opencl|script/c|cli/terminal|cli/manual)/")
list(FILTER sources EXCLUDE REGEX
     "/src/(script/plugin|cli/crash|cli/subjects/variant_cache|cli/verbs/(play|merge|recheck|status|unit_count|verify))\\.c$")
include(${root}/cmake/embedded.cmake)
add_executable(engine ${sources} assets.c kernel_sources.c)
target_include_directories(engine PRIVATE ${root}/include ${root}/src .)
target_link_libraries(engine PRIVATE borrowed)
# size_t has 32 bits here, so a conversion that is safe elsewhere may not be.
target_compile_options(engine PRIVATE -std=c11 -ffp-contract=off -Werror=shorten-64-to-32
                       -Werror=constant-conversion -Werror=shift-count-overflow
                       -Werror=incompatible-pointer-types -include playground/libc.h)
target_link_options(engine PRIVATE ${everywhere} -sMODULARIZE -sEXPORT_NAME=createEngine
                    -sENVIRONMENT=worker -sINVOKE_RUN=0 -sDYNAMIC_EXECUTION=0 -sALLOW_MEMORY_GROWTH
                    -sTOTAL_STACK=8MB -sINITIAL_MEMORY=32MB -sEXPORTED_RUNTIME_METHODS=FS,callMain
                    -sEXPORTED_FUNCTIONS=_main,_playground_record,_playground_move)
