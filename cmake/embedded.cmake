# The files that the library carries inside it: the OpenCL kernels, and the page.
get_filename_component(root ${CMAKE_CURRENT_LIST_DIR} DIRECTORY)

file(GLOB_RECURSE kernel_files CONFIGURE_DEPENDS ${root}/src/queens/gpu/*.cl ${root}/src/queens/gpu/*.h)
add_custom_command(OUTPUT kernel_sources.c join.cl colours.cl DEPENDS ${root}/cmake/kernels.cmake ${kernel_files} VERBATIM
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${root}/src/queens/gpu -DOUTPUT=kernel_sources.c -P ${root}/cmake/kernels.cmake)

file(GLOB web_files CONFIGURE_DEPENDS ${root}/web/*.js ${root}/web/*.css ${root}/web/*.html ${root}/web/*.svg)
add_custom_command(OUTPUT assets.c DEPENDS ${root}/cmake/embed.cmake ${web_files} VERBATIM
  COMMAND ${CMAKE_COMMAND} -DWEB=${root}/web -DOUTPUT=assets.c
          -P ${root}/cmake/embed.cmake)
