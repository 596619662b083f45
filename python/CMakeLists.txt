# The extension module, with the whole library inside. pip builds it through scikit-build-core, which
# sets SKBUILD. Any other build leaves a package in python/ of its own folder, for the tests.
if(SKBUILD)
  find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
else()
  find_package(Python 3.10 QUIET COMPONENTS Interpreter Development.Module)
endif()
if(NOT Python_FOUND)
  message(STATUS "Python's headers were not found, so its package is left out")
  return()
endif()

file(GLOB extension_sources CONFIGURE_DEPENDS extension/*.c)
add_library(python-engine MODULE ${extension_sources})
set_target_properties(python-engine PROPERTIES PREFIX "" OUTPUT_NAME _engine SUFFIX .abi3.so
                      LIBRARY_OUTPUT_DIRECTORY backtrack)
target_compile_definitions(python-engine PRIVATE Py_LIMITED_API=0x030A0000)
target_link_libraries(python-engine PRIVATE core Python::Module)
if(NOT APPLE)
  target_link_options(python-engine PRIVATE
                      -Wl,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/extension/exports.map)
endif()

if(SKBUILD)
  install(TARGETS python-engine DESTINATION backtrack)
else()
  file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} backtrack/*.py)
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/backtrack)
  foreach(module IN LISTS modules)
    configure_file(${module} ${module} COPYONLY)
  endforeach()
endif()
