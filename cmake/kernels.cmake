# Joins the OpenCL sources of each scheme in FOLDER into SCHEME.cl, and writes those into the C file OUTPUT.
include(${CMAKE_CURRENT_LIST_DIR}/assets.cmake)

function(append_program scheme)
  list(TRANSFORM ARGN PREPEND ${scheme}/)
  foreach(part words.h common.cl ${ARGN})
    file(READ ${FOLDER}/${part} text)
    string(APPEND source "#line 1 \"${part}\"\n${text}")
  endforeach()
  file(WRITE ${scheme}.cl "${source}")
  file(APPEND ${OUTPUT} "#include \"queens/gpu/${scheme}/program.h\"\n")
  append_asset(bt_${scheme}_source "${source}")
endfunction()

file(WRITE ${OUTPUT} "")
append_program(join layout.h assignment.cl quadrant.cl halves.cl buckets.cl match.cl)
append_program(colours layout.h team.cl roots.cl counters.cl search.cl tables.cl)
