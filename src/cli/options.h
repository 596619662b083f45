/* A command line, parsed: backtrack VERB SUBJECT [ARGUMENT...] [OPTION...]. */
#ifndef BT_CLI_OPTIONS_H
#define BT_CLI_OPTIONS_H

#include "ledger/shard.h"

#include <backtrack/queens.h>

typedef enum option_id {
    OPTION_THREADS,
    OPTION_LIMIT,
    OPTION_TIME_LIMIT,
    OPTION_MEMORY,
    OPTION_JSON,
    OPTION_SHOW,
    OPTION_OUTPUT,
    OPTION_FORMAT,
    OPTION_SEED,
    OPTION_PROBES,
    OPTION_OPTIMAL,
    OPTION_MAX_COST,
    OPTION_MIN_COST,
    OPTION_BY_COST,
    OPTION_WITH,
    OPTION_WITHOUT,
    OPTION_EACH_OPTION,
    OPTION_START,
    OPTION_UNIQUE,
    OPTION_BASE,
    OPTION_DIAGONALS,
    OPTION_SCHEME,
    OPTION_KERNEL,
    OPTION_GPU,
    OPTION_DEVICE,
    OPTION_TUNE,
    OPTION_LEDGER,
    OPTION_SHARD,
    OPTION_UNITS,
    OPTION_SAMPLE,
    OPTION_POSITION,
    OPTION_POSITIONS,
    OPTION_EACH_MOVE,
    OPTION_VALUE_ONLY,
    OPTION_LINE,
    OPTION_SIDE,
    OPTION_THINK,
    OPTION_BY_DEPTH,
    OPTION_DEPTH,
    OPTION_REJECTED,
    OPTION_REMEMBER,
    OPTION_HELP,
    OPTION_VERSION,
    OPTION_COUNT,
} option_id;

/* Bit i stands for the option with id i. */
typedef uint64_t option_set;
_Static_assert(OPTION_COUNT <= 64, "an option_set has a bit for each option");

#define OPTION_BIT(id) (UINT64_C(1) << (id))
#define WITH(name) OPTION_BIT(OPTION_##name)

typedef struct command_options {
    char **words; /* all but the options: the verb, the subject and its arguments */
    int word_count;
    option_set given;
    unsigned threads;
    uint64_t limit, seed, probes, units, sample;
    uint64_t devices; /* a set of their numbers */
    shard part;
    double time_limit, think, min_cost, max_cost;
    size_t memory, depth;
    const char *values[OPTION_COUNT]; /* as typed; NULL if not given */
    int side;                         /* 1 or 2; 0 if not given */
    bt_queens_format format;
} command_options;

typedef struct option {
    const char *name, *value, *summary;
    const char *expected; /* what `parse` accepts, for the message when it does not */
    bool (*parse)(const char *text, command_options *into);
    const char *words; /* to complete its value from, where there are such */
} option;

extern const option OPTIONS[OPTION_COUNT];

/* Reorders `argv`, into which the options point. */
bt_status options_parse(int argc, char **argv, command_options *into, bt_error *error);

/* Decimal digits and nothing else, within 64 bits. */
bool options_number(const char *text, uint64_t *value);

/* Moves past the next of some numbers that are parted by commas or blanks. False if there is none.
 */
bool options_next_number(const char **text, int64_t *value);

#endif
