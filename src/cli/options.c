/* The table of options, and the parser that it drives. Options may stand anywhere. */
#include "cli/options.h"

#include "base/fail.h"
#include "base/text.h"
#include "cli/suggest.h"
#include "search/cost.h"

#include <assert.h>
#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

bool options_number(const char *text, uint64_t *value)
{
    errno = 0;
    *value = strtoull(text, NULL, 10);
    return *text && !text[strspn(text, "0123456789")] && !errno;
}

/* Reads a plain decimal above zero, and returns what follows it. NULL if there is none. */
static const char *parse_positive(const char *text, double *value)
{
    char *end;
    *value = strtod(text, &end);
    bool plain = strspn(text, "0123456789.eE+-") >= (size_t)(end - text);
    return plain && *value > 0 && *value < 1e19 ? end : NULL;
}

static bool parse_threads(const char *text, command_options *into)
{
    uint64_t threads;
    if (!options_number(text, &threads) || threads < 1 || threads > BT_THREADS_MAX)
        return false;
    into->threads = (unsigned)threads;
    return true;
}

static bool parse_limit(const char *text, command_options *into)
{
    return options_number(text, &into->limit) && into->limit;
}

static bool parse_seed(const char *text, command_options *into)
{
    return options_number(text, &into->seed);
}

static bool parse_probes(const char *text, command_options *into)
{
    return options_number(text, &into->probes) && into->probes;
}

static bool parse_cost(const char *text, double *value)
{
    return bt_cost_parse(text, value, NULL) == BT_OK && !isnan(*value);
}

static bool parse_max_cost(const char *text, command_options *into)
{
    return parse_cost(text, &into->max_cost);
}

static bool parse_min_cost(const char *text, command_options *into)
{
    return parse_cost(text, &into->min_cost);
}

static bool parse_shard(const char *text, command_options *into)
{
    char index[24];
    size_t length = strcspn(text, "/");
    snprintf(index, sizeof index, "%.*s", (int)length, text);
    return text[length] && length < sizeof index && options_number(index, &into->part.index) &&
           options_number(text + length + 1, &into->part.count) &&
           into->part.index < into->part.count && into->part.count <= SHARDS_MAX;
}

static bool parse_devices(const char *text, command_options *into)
{
    for (into->devices = 0;; text++) {
        size_t digits = strspn(text, "0123456789");
        unsigned long number = strtoul(text, NULL, 10);
        if (!digits || number >= 64 || into->devices >> number & 1)
            return false;
        into->devices |= UINT64_C(1) << number;
        text += digits;
        if (*text != ',')
            return !*text;
    }
}

static bool parse_units(const char *text, command_options *into)
{
    return options_number(text, &into->units) && into->units && into->units <= BT_UNITS_WANTED_MAX;
}

static bool parse_sample(const char *text, command_options *into)
{
    into->sample = UINT64_MAX;
    return strcmp(text, "all") == 0 || (options_number(text, &into->sample) && into->sample);
}

static bool parse_seconds(const char *text, double *seconds)
{
    const char *unit = parse_positive(text, seconds);
    return unit && (!*unit || strcmp(unit, "s") == 0);
}

static bool parse_time_limit(const char *text, command_options *into)
{
    return parse_seconds(text, &into->time_limit);
}

static bool parse_think(const char *text, command_options *into)
{
    return parse_seconds(text, &into->think);
}

static bool parse_memory(const char *text, command_options *into)
{
    static const char UNITS[] = "KMGT";
    double bytes;
    const char *unit = parse_positive(text, &bytes);
    if (!unit)
        return false;
    const char *known = *unit ? strchr(UNITS, toupper((unsigned char)*unit)) : NULL;
    if (known) {
        bytes *= (double)(UINT64_C(1) << 10 * (known - UNITS + 1));
        unit += 1 + (strcasecmp(unit + 1, "iB") == 0);
    }
    if ((*unit && strcasecmp(unit, "B") != 0) || bytes < 1 || bytes > 1e19)
        return false;
    into->memory = (size_t)bytes;
    return true;
}

static bool parse_base(const char *text, command_options *into)
{
    into->format.from_zero = strcmp(text, "0") == 0;
    return into->format.from_zero || strcmp(text, "1") == 0;
}

static bool parse_diagonals(const char *text, command_options *into)
{
    into->format.some_diagonals = true;
    return options_number(text, &into->format.diagonals);
}

static bool parse_side(const char *text, command_options *into)
{
    into->side = strcmp(text, "first") == 0 ? 1 : strcmp(text, "second") == 0 ? 2 : 0;
    return into->side;
}

static bool parse_depth(const char *text, command_options *into)
{
    uint64_t depth;
    bool valid = options_number(text, &depth);
    into->depth = bt_min(depth, SIZE_MAX);
    return valid;
}

bool options_next_number(const char **text, int64_t *value)
{
    *text += strspn(*text, ", \t\r\n");
    size_t digits = strspn(*text, "0123456789");
    if (!digits || digits > 18)
        return false;
    *value = strtoll(*text, NULL, 10);
    *text += digits;
    return true;
}

static bool is_number_list(const char *text, command_options *into)
{
    (void)into;
    int64_t number;
    bool any = false;
    while (options_next_number(&text, &number))
        any = true;
    return any && !*text;
}

/* For a value that is checked where it is used. */
static bool is_filled(const char *text, command_options *into)
{
    (void)into;
    return *text;
}

const option OPTIONS[OPTION_COUNT] = {
    [OPTION_THREADS] = {.name = "threads",
                        .value = "N",
                        .summary = "how many to run; default: the CPUs this process may use",
                        .expected = "a whole number from 1 to 4096",
                        .parse = parse_threads},
    [OPTION_LIMIT] = {.name = "limit",
                      .value = "K",
                      .summary = "stop after K solutions or listed positions; sample draws K",
                      .expected = "a whole number from 1 to 2^64 - 1",
                      .parse = parse_limit},
    [OPTION_TIME_LIMIT] = {.name = "time-limit",
                           .value = "SECONDS",
                           .summary =
                               "give up after this long, with exit 3; estimate probes for it",
                           .expected = "seconds above 0 and below 1e19, such as 60 or 0.5",
                           .parse = parse_time_limit},
    [OPTION_MEMORY] = {.name = "memory",
                       .value = "SIZE",
                       .summary = "the most to use, such as 512M; default: half of what there is",
                       .expected = "a size such as 512M or 4G",
                       .parse = parse_memory},
    [OPTION_JSON] = {.name = "json", .summary = "answer in JSON, one object a line"},
    [OPTION_SHOW] = {.name = "show",
                     .summary = "draw each solution, or spell out a cover's options"},
    [OPTION_OUTPUT] = {.name = "output",
                       .value = "FILE",
                       .summary = "answer in FILE, whose extension sets the format",
                       .expected = "a file name",
                       .parse = is_filled},
    [OPTION_FORMAT] = {.name = "format",
                       .value = "NAME",
                       .summary = "text, json, csv, dot, svg or html, as far as the verb has them",
                       .expected = "a format's name",
                       .parse = is_filled,
                       .words = "text json csv dot svg html"},
    [OPTION_SEED] = {.name = "seed",
                     .value = "N",
                     .summary =
                         "makes the random choices repeatable; solve then tries a random order",
                     .expected = "a whole number",
                     .parse = parse_seed},
    [OPTION_PROBES] = {.name = "probes",
                       .value = "N",
                       .summary = "make this many probes, unless --time-limit ends first",
                       .expected = "a whole number above 0",
                       .parse = parse_probes},
    [OPTION_OPTIMAL] = {.name = "optimal", .summary = "only the solutions of the best cost"},
    [OPTION_MAX_COST] = {.name = "max-cost",
                         .value = "C",
                         .summary = "only the solutions that cost at most C",
                         .expected = "a number, such as 40 or -2.5",
                         .parse = parse_max_cost},
    [OPTION_MIN_COST] = {.name = "min-cost",
                         .value = "C",
                         .summary = "only the solutions that cost at least C",
                         .expected = "a number, such as 40 or -2.5",
                         .parse = parse_min_cost},
    [OPTION_BY_COST] = {.name = "by-cost",
                        .summary = "a line COST COUNT for each cost that occurs"},
    [OPTION_WITH] = {.name = "with",
                     .value = "I,J",
                     .summary = "cover: only the solutions that have these options",
                     .expected = "options' numbers, such as 3 or 3,7",
                     .parse = is_number_list},
    [OPTION_WITHOUT] = {.name = "without",
                        .value = "I,J",
                        .summary = "cover: only the solutions that lack these options",
                        .expected = "options' numbers, such as 4 or 4,9",
                        .parse = is_number_list},
    [OPTION_EACH_OPTION] = {.name = "each-option",
                            .summary = "cover: a line OPTION COUNT for every option"},
    [OPTION_START] = {.name = "start",
                      .value = "COLUMNS",
                      .summary = "queens: those of the first rows, such as 5,7,.,4",
                      .expected = "the columns of the first rows, such as 5,7,.,4",
                      .parse = is_filled},
    [OPTION_UNIQUE] = {.name = "unique", .summary = "queens: one solution for each symmetry class"},
    [OPTION_BASE] = {.name = "base",
                     .value = "0",
                     .summary = "queens, connect4: count columns from 0, read and printed",
                     .expected = "0 or 1",
                     .parse = parse_base,
                     .words = "0 1"},
    [OPTION_DIAGONALS] = {.name = "diagonals",
                          .value = "D",
                          .summary = "queens: take the first D diagonals of a CSPLib file",
                          .expected = "a whole number",
                          .parse = parse_diagonals},
    [OPTION_SCHEME] = {.name = "scheme",
                       .value = "NAME",
                       .summary = "queens: count by colours or half-boards; default: the faster",
                       .expected = "colours or half-boards",
                       .parse = is_filled,
                       .words = "colours half-boards"},
    [OPTION_KERNEL] = {.name = "kernel",
                       .value = "NAME",
                       .summary = "queens: portable, avx2, avx512 or neon; see 'backtrack info'",
                       .expected = "a kernel's name",
                       .parse = is_filled,
                       .words = "portable avx2 avx512 neon"},
    [OPTION_GPU] = {.name = "gpu", .summary = "queens: use every GPU; with --threads, CPUs too"},
    [OPTION_DEVICE] = {.name = "device",
                       .value = "I,J",
                       .summary = "queens: use these OpenCL devices; see 'backtrack info'",
                       .expected =
                           "different numbers that 'backtrack info' gives, such as 0 or 0,2",
                       .parse = parse_devices},
    [OPTION_TUNE] = {.name = "tune",
                     .summary =
                         "find and remember the fastest kernels of every GPU, or of each --device"},
    [OPTION_LEDGER] = {.name = "ledger",
                       .value = "FILE",
                       .summary = "the record of finished units; the same count resumes from it",
                       .expected = "a file name",
                       .parse = is_filled},
    [OPTION_SHARD] = {.name = "shard",
                      .value = "I/N",
                      .summary = "count only part I of N, from 0, and print its subtotal",
                      .expected = "I/N, with I from 0 to N - 1 and N up to 10000000, such as 0/8",
                      .parse = parse_shard},
    [OPTION_UNITS] = {.name = "units",
                      .value = "N",
                      .summary = "cut the count into about N units; default: to suit its size",
                      .expected = "a whole number from 1 to 10000000",
                      .parse = parse_units},
    [OPTION_SAMPLE] = {.name = "sample",
                       .value = "K|all",
                       .summary = "how many units to recount; default: about a minute's worth",
                       .expected = "a whole number above 0, or all",
                       .parse = parse_sample,
                       .words = "all"},
    [OPTION_POSITION] = {.name = "position",
                         .value = "TEXT",
                         .summary = "where the game starts; - is its own start",
                         .expected = "a position",
                         .parse = is_filled},
    [OPTION_POSITIONS] = {.name = "positions",
                          .value = "FILE",
                          .summary = "solve the first word of each line; - is standard input",
                          .expected = "a file name",
                          .parse = is_filled},
    [OPTION_EACH_MOVE] = {.name = "each-move", .summary = "score every move"},
    [OPTION_VALUE_ONLY] = {.name = "value-only",
                           .summary = "skip the distance or the margin, which is faster"},
    [OPTION_LINE] = {.name = "line", .summary = "add the moves of a game of perfect play"},
    [OPTION_SIDE] = {.name = "side",
                     .value = "first|second",
                     .summary = "your side; default: the one to move",
                     .expected = "first or second",
                     .parse = parse_side,
                     .words = "first second"},
    [OPTION_THINK] = {.name = "think",
                      .value = "SECONDS",
                      .summary = "move by then, with the best found, even if it is unproved",
                      .expected = "seconds above 0 and below 1e19, such as 5 or 0.5",
                      .parse = parse_think},
    [OPTION_BY_DEPTH] = {.name = "by-depth",
                         .summary =
                             "a line DEPTH NODES SOLUTIONS, or a game's DEPTH LINES POSITIONS"},
    [OPTION_DEPTH] = {.name = "depth",
                      .value = "D",
                      .summary = "only the first D levels under the root",
                      .expected = "a whole number",
                      .parse = parse_depth},
    [OPTION_REJECTED] = {.name = "rejected", .summary = "include the rejected tries in the tree"},
    [OPTION_REMEMBER] = {.name = "remember",
                         .summary = "a subproblem or position that was met before is a leaf"},
    [OPTION_HELP] = {.name = "help", .summary = "explain the command, or one verb"},
    [OPTION_VERSION] = {.name = "version", .summary = "print the version"},
};

static option_id find_option(const char *name, size_t length)
{
    option_id id = 0;
    while (id < OPTION_COUNT &&
           (strlen(OPTIONS[id].name) != length || strncmp(OPTIONS[id].name, name, length) != 0))
        id++;
    return id;
}

/* These may not be given two values. For any other option, a later value replaces an earlier one,
 * so that scripts can set defaults. */
#define SINGLE_VALUED                                                                              \
    (WITH(START) | WITH(DIAGONALS) | WITH(POSITION) | WITH(POSITIONS) | WITH(LEDGER) |             \
     WITH(SHARD) | WITH(OUTPUT) | WITH(WITH) | WITH(WITHOUT))

static bt_status take_value(const option *found, const char *value, command_options *into,
                            bt_error *error)
{
    assert(found->parse && found->expected);
    if (!value)
        return bt_fail(error, BT_BAD_INPUT, "--%s needs %s", found->name, found->expected);
    const char *earlier = into->values[found - OPTIONS];
    if (earlier && SINGLE_VALUED >> (found - OPTIONS) & 1 && strcmp(earlier, value) != 0)
        return bt_fail(error, BT_BAD_INPUT, "--%s is given twice; keep one", found->name);
    into->values[found - OPTIONS] = value;
    if (!found->parse(value, into))
        return bt_fail(error, BT_BAD_INPUT, "--%s needs %s, not '%s'", found->name, found->expected,
                       bt_text_quote(value).text);
    return BT_OK;
}

static bt_status fail_unknown(const char *word, size_t length, bt_error *error)
{
    size_t dashes = strspn(word, "-");
    suggestion best = suggest_for(word + dashes, length - dashes);
    for (option_id id = 0; id < OPTION_COUNT; id++)
        suggest_offer(&best, OPTIONS[id].name);
    return bt_fail(error, BT_BAD_INPUT, "there is no option %s; %s",
                   bt_text_excerpt(word, length).text, suggest_advice(&best, "--").text);
}

/* Takes the option at `*at`, and moves past its value. The arguments end in NULL. */
static bt_status take_option(char ***at, command_options *into, bt_error *error)
{
    const char *word = strcmp(**at, "-h") == 0 ? "--help" : **at;
    size_t length = strcspn(word, "=");
    option_id id = word[1] == '-' ? find_option(word + 2, length - 2) : OPTION_COUNT;
    if (id == OPTION_COUNT)
        return fail_unknown(word, length, error);
    const option *found = &OPTIONS[id];
    into->given |= OPTION_BIT(id);
    if (!found->parse)
        return word[length] ? bt_fail(error, BT_BAD_INPUT, "--%s takes no value", found->name)
                            : BT_OK;
    if (word[length])
        return take_value(found, word + length + 1, into, error);
    const char *next = (*at)[1];
    bool is_another = next && strncmp(next, "--", 2) == 0 && isalpha((unsigned char)next[2]);
    BT_TRY(take_value(found, is_another ? NULL : next, into, error));
    ++*at;
    return BT_OK;
}

/* "-", "-5" and "-,7,1" are arguments. */
static bool is_option(const char *word)
{
    return word[0] == '-' && isalpha((unsigned char)word[1 + (word[1] == '-')]);
}

bt_status options_parse(int argc, char **argv, command_options *into, bt_error *error)
{
    *into = (command_options){
        .words = argv + 1, .part = {0, 1}, .min_cost = -INFINITY, .max_cost = INFINITY};
    bool options = true;
    for (char **at = argv + 1; at < argv + argc; at++) {
        if (options && strcmp(*at, "--") == 0)
            options = false;
        else if (options && is_option(*at))
            BT_TRY(take_option(&at, into, error));
        else
            into->words[into->word_count++] = *at;
    }
    return BT_OK;
}
