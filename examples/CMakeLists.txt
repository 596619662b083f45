add_executable(first-queens first_queens.c)
add_executable(subtraction subtraction.c)
add_executable(count-tours count_tours.c knights.c)
add_executable(sudoku sudoku.c)
add_executable(polyomino polyomino.c)
foreach(program first-queens subtraction count-tours sudoku polyomino)
  target_link_libraries(${program} PRIVATE backtrack::static)
endforeach()

add_library(knights MODULE knights.c)
set_target_properties(knights PROPERTIES PREFIX "")
target_include_directories(knights PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(knights PRIVATE command)

# The command compiles these itself. They are built here only so that the linter knows their flags.
file(GLOB other_rules ../bench/queens.c ../tests/release/*/rules/*.c)
add_library(rules-examples OBJECT EXCLUDE_FROM_ALL
            costas.c walks.c golomb.c domineering.c ${other_rules})
target_include_directories(rules-examples PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_compile_options(rules-examples PRIVATE -Wno-missing-prototypes)
