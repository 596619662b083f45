# Writes the files of WEB into the C file OUTPUT, as src/view/export/assets.h declares them. The page's
# modules become one script, each after those that it imports, so their top-level names must differ.
include(${CMAKE_CURRENT_LIST_DIR}/assets.cmake)

function(append_module name)
  get_property(seen GLOBAL PROPERTY modules)
  if("${seen}" MATCHES "/${name}/")
    return()
  endif()
  set_property(GLOBAL APPEND_STRING PROPERTY modules "/${name}/")
  file(READ ${WEB}/${name} source)
  string(REGEX MATCHALL "from \"\\./[a-z-]+\\.js\"" imports "${source}")
  foreach(import IN LISTS imports)
    string(REGEX MATCH "[a-z-]+\\.js" imported ${import})
    append_module(${imported})
  endforeach()
  string(REGEX REPLACE "\nimport [^;]*;" "" source "${source}")
  string(REPLACE "\nexport " "\n" source "${source}")
  set_property(GLOBAL APPEND_STRING PROPERTY script "${source}\n")
endfunction()

append_module(main.js)
get_property(script GLOBAL PROPERTY script)
file(READ ${WEB}/page.html page)
foreach(part figure.css page.css pieces.svg)
  file(READ ${WEB}/${part} ${part})
  string(REPLACE "{{${part}}}" "${${part}}" page "${page}")
endforeach()
string(REPLACE "{{aside}}" "" page "${page}")
string(REPLACE "{{policy}}"
       "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:"
       page "${page}")
string(REPLACE "{{main.js}}" "${script}" page "${page}")

file(WRITE ${OUTPUT} "#include \"view/export/assets.h\"\n")
append_asset(bt_asset_figure_style "${figure.css}")
append_asset(bt_asset_pieces "${pieces.svg}")
append_asset(bt_asset_page "${page}")
