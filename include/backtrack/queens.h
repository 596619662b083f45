/* The n-queens problem, on empty boards and on boards with given queens and blocked squares.
 *
 * Rows and columns count from 1, with row 1 at the top. A solution is the column of each row's
 * queen. Any number of threads may use a board that none of them changes. */
#ifndef BACKTRACK_QUEENS_H
#define BACKTRACK_QUEENS_H

#include <backtrack/devices.h>
#include <backtrack/estimate.h>
#include <backtrack/units.h>

#include <stdio.h>

BT_BEGIN_API

enum {
    BT_QUEENS_MAX = 100000000,   /* any board: to check or to solve */
    BT_QUEENS_SEARCH_MAX = 4096, /* a board that is listed, counted, drawn or has blocked squares */
    BT_QUEENS_COUNT_MAX = 32,    /* an empty board that is counted */
};

/* --- Boards. A call that fails changes nothing. --- */

typedef struct bt_queens bt_queens;

bt_status bt_queens_new(int64_t size, bt_queens **board, bt_error *error);
void bt_queens_free(bt_queens *board);

/* Queens that attack each other are accepted: they make a board with no solution. */
bt_status bt_queens_give(bt_queens *board, int64_t row, int64_t column, bt_error *error);
bt_status bt_queens_block(bt_queens *board, int64_t row, int64_t column, bt_error *error);

int bt_queens_size(const bt_queens *board);
/* The column of the row's given queen, or 0. */
int bt_queens_given(const bt_queens *board, int row);
bool bt_queens_blocked(const bt_queens *board, int row, int column);

typedef enum bt_queens_fault_kind {
    BT_QUEENS_NO_FAULT,  /* the given queens are a solution */
    BT_QUEENS_EMPTY_ROW, /* nothing is wrong, but this row has no queen yet */
    BT_QUEENS_BLOCKED,   /* this queen stands on a blocked square */
    BT_QUEENS_SAME_ROW,
    BT_QUEENS_SAME_COLUMN,
    BT_QUEENS_SAME_DIAGONAL,
} bt_queens_fault_kind;

typedef struct bt_queens_fault {
    bt_queens_fault_kind kind;
    int row, column;
    int other_row, other_column; /* the second queen of an attack */
} bt_queens_fault;

/* Finds the first fault of the given queens, in linear time. */
bt_status bt_queens_check(const bt_queens *board, bt_queens_fault *fault, bt_error *error);

/* --- Board files (docs/boards.md) --- */

/* All zeros is the default, and so is NULL. */
typedef struct bt_queens_format {
    bool from_zero;      /* a row of columns counts them from 0 */
    bool some_diagonals; /* take only the first `diagonals` of a CSPLib file */
    uint64_t diagonals;
    bt_reserved reserved[2];
} bt_queens_format;

/* Reads a file that holds one board. `name` is for messages. */
bt_status bt_queens_read(FILE *file, const char *name, const bt_queens_format *format,
                         bt_queens **board, bt_error *error);
bt_status bt_queens_parse(const char *text, const char *name, const bt_queens_format *format,
                          bt_queens **board, bt_error *error);

/* Gives the queens of the first rows, from text such as "5,7,.,4": all of them, or none. */
bt_status bt_queens_start(bt_queens *board, const char *text, const char *name,
                          const bt_queens_format *format, bt_error *error);

/* Reads a file of any number of boards, one at a time. `file` and `name` must outlive it. */
typedef struct bt_queens_reader bt_queens_reader;
bt_status bt_queens_reader_new(FILE *file, const char *name, const bt_queens_format *format,
                               bt_queens_reader **reader, bt_error *error);
void bt_queens_reader_free(bt_queens_reader *reader);
/* The next board, for the caller to free, and the line where it starts. BT_END after the last. */
bt_status bt_queens_reader_next(bt_queens_reader *reader, bt_queens **board, uint64_t *line,
                                bt_error *error);

/* --- Searching --- */

/* The plain rules: a choice is a column, and every column is tried. `board` must outlive them. */
bt_problem bt_queens_problem(const bt_queens *board);

/* All zeros is the default, and so is NULL. */
typedef struct bt_queens_options {
    bool unique;        /* the least of each class, under the symmetries that keep the board */
    const char *kernel; /* by name; NULL for bt_queens_kernel_chosen() */
    bool seeded;        /* solve even an empty board at random */
    uint64_t seed;
    /* The enlisted ones count the board, if bt_queens_is_joined, and must outlive its units. */
    const bt_devices *devices;
    bool with_cpus; /* the run's threads count beside them */
    union {
        bt_reserved reserved[6];
        /* "colours" or "half-boards". With NULL, or one that does not suit the board, a count takes
         * the fastest scheme, and units are cut as in release 1.0.0. */
        const char *scheme;
    };
} bt_queens_options;

/* As bt_problem_count and bt_problem_list, by the fast paths. The order is lexicographic. */
bt_status bt_queens_count(const bt_queens *board, const bt_queens_options *options, bt_run *run,
                          bt_count *total, bt_error *error);
bt_status bt_queens_list(const bt_queens *board, const bt_queens_options *options, bt_run *run,
                         bt_solution_visit *visit, void *context, bt_error *error);

/* As bt_problem_sample, for any board that can be counted. The kernel changes no sample. The
 * options' seed, scheme and devices play no part, and `unique` is refused. */
bt_status bt_queens_sample(const bt_queens *board, const bt_queens_options *options,
                           uint64_t samples, uint64_t seed, bt_run *run, bt_costed_visit *visit,
                           void *context, bt_error *error);

/* Whether the count is one that kernels do, by joining half-boards or by the colour split. Devices
 * can do it too. Sparse boards are searched instead, as are those above 32 and
 * most counts with a limit; later versions may draw the line elsewhere. */
bt_status bt_queens_is_joined(const bt_queens *board, const bt_queens_options *options, bt_run *run,
                              bool *joined, bt_error *error);

/* As bt_problem_units. Half-boards have more than `wanted` where they would take over a minute or
 * so. Name the scheme "colours" for a large board, since that is many times as fast. */
bt_status bt_queens_units(const bt_queens *board, const bt_queens_options *options, uint64_t wanted,
                          bt_run *run, bt_units **units, bt_error *error);

/* Writes one solution to `columns`, which has a place for each row, and checks it. BT_END is a
 * proof that there is none. Of the options, only the seed counts. */
bt_status bt_queens_solve(const bt_queens *board, const bt_queens_options *options, bt_run *run,
                          bt_choice *columns, bt_error *error);

/* As bt_problem_estimate. The nodes are those of the plain rules, and the time is that of
 * bt_queens_count. It ignores `unique`. With devices, the time is theirs. */
bt_status bt_queens_estimate(const bt_queens *board, const bt_queens_options *options,
                             const bt_probing *probing, bt_run *run, bt_estimate *estimate,
                             bt_error *error);

/* --- Kernels --- */

/* The name of kernel 0, 1, ..., and NULL past the last. */
const char *bt_queens_kernel_name(size_t index);
/* Whether this build has the kernel and this CPU can run it. */
bool bt_queens_kernel_usable(const char *name);
const char *bt_queens_kernel_chosen(void);

BT_END_API

#endif
