# Joins the OpenCL sources of FOLDER into the file JOINED, and writes that into the C file OUTPUT.
include(${CMAKE_CURRENT_LIST_DIR}/assets.cmake)

foreach(part layout.h common.cl quadrant.cl halves.cl buckets.cl match.cl)
  file(READ ${FOLDER}/${part} text)
  string(APPEND source "#line 1 \"${part}\"\n${text}")
endforeach()
file(WRITE ${JOINED} "${source}")
file(WRITE ${OUTPUT} "#include \"queens/gpu/program.h\"\n")
append_asset(bt_join_source "${source}")
