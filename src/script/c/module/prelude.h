/* What comes before a user's rules in the file that is compiled. The search comes first, so that
 * the user's macros cannot reach it. */
#ifndef BT_SCRIPT_C_MODULE_PRELUDE_H
#define BT_SCRIPT_C_MODULE_PRELUDE_H

#ifndef NDEBUG
#define NDEBUG
#define BT_MODULE_ASSERTS
#endif

/* These are likelier to be the user's coordinates than Bessel's functions. */
#define y0 bt_bessel_y0
#define y1 bt_bessel_y1
#include <math.h>
#undef y0
#undef y1

#include "script/c/module/interface.h"
#include "search/cost.h"
#ifndef BT_HAS_moves
#define BT_LOOP_INLINES 1
#include "search/dfs_loop.h"
#endif

#include <backtrack/backtrack.h>
#include <backtrack/rules.h>

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#ifdef BT_MODULE_ASSERTS /* the user's own stay on */
#undef NDEBUG
#include <assert.h>
#endif

static bt_module *bt_own_module;

/* --- <backtrack/rules.h> --- */

/* NOLINTBEGIN(misc-definitions-in-headers): one file includes this. */

void bt_refuse(const char *format, ...)
{
    bt_error reason;
    va_list values;
    va_start(values, format);
    vsnprintf(reason.message, sizeof reason.message, format, values);
    va_end(values);
    bt_own_module->refuse(bt_own_module, reason.message);
    abort();
}

const char *bt_argument(int number)
{
    if (!bt_own_module->starting)
        bt_refuse("only start may read the arguments");
    if (number > bt_own_module->arguments_read)
        bt_own_module->arguments_read = number;
    return number > 0 && number < bt_own_module->argc ? bt_own_module->argv[number] : NULL;
}

int bt_integer_argument(int number, int usual, int least, int most)
{
    const char *text = bt_argument(number);
    char *end;
    if (!text)
        return usual;
    long long value = strtoll(text, &end, 10);
    if (end == text || *end || value < least || value > most)
        bt_refuse("argument %d must be an integer from %d to %d, not '%.40s'", number, least, most,
                  text);
    return (int)value;
}

/* --- What `start` allocates is shared by all threads, so the command is told of it. The linker
 * sends the rules' calls here. --- */

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names. */
void *__real_malloc(size_t), *__wrap_malloc(size_t);
void *__real_calloc(size_t, size_t), *__wrap_calloc(size_t, size_t);
void *__real_realloc(void *, size_t), *__wrap_realloc(void *, size_t);
void __real_free(void *), __wrap_free(void *);
ssize_t __real_getdelim(char **, size_t *, int, FILE *);
ssize_t __wrap_getdelim(char **, size_t *, int, FILE *);
ssize_t __wrap___getdelim(char **, size_t *, int, FILE *),
    __wrap_getline(char **, size_t *, FILE *);

static bool bt_module_is_starting(void)
{
    return bt_own_module && bt_own_module->starting;
}

static void *bt_module_forget(void *block)
{
    if (bt_module_is_starting())
        bt_own_module->forget(bt_own_module, block);
    return block;
}

void *__wrap_malloc(size_t bytes)
{
    return bt_module_is_starting() ? bt_own_module->allocate(bt_own_module, bytes)
                                   : __real_malloc(bytes);
}

void *__wrap_calloc(size_t count, size_t size)
{
    size_t bytes;
    if (!bt_module_is_starting() || __builtin_mul_overflow(count, size, &bytes))
        return __real_calloc(count, size);
    void *block = bt_own_module->allocate(bt_own_module, bytes);
    return block ? memset(block, 0, bytes) : NULL;
}

void *__wrap_realloc(void *block, size_t bytes)
{
    return __real_realloc(bt_module_forget(block), bytes);
}

void __wrap_free(void *block)
{
    __real_free(bt_module_forget(block));
}

ssize_t __wrap_getdelim(char **line, size_t *capacity, int last, FILE *file)
{
    bt_module_forget(*line);
    return __real_getdelim(line, capacity, last, file);
}

ssize_t __wrap___getdelim(char **line, size_t *capacity, int last, FILE *file)
{
    return __wrap_getdelim(line, capacity, last, file);
}

ssize_t __wrap_getline(char **line, size_t *capacity, FILE *file)
{
    return __wrap_getdelim(line, capacity, '\n', file);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
/* NOLINTEND(misc-definitions-in-headers) */

/* --- For problem.h and game.h --- */

__attribute__((visibility("default"))) bt_module_entry bt_module_open;

/* All zeros, unless the rules define it. */
const bt_declarations bt_declared; /* NOLINT(misc-definitions-in-headers) */

/* Zeros, on cache lines of their own. NULL without memory. */
static inline void *bt_module_allocate(size_t bytes, size_t alignment)
{
    alignment = bt_max(alignment, 128);
    bytes = (bytes / alignment + 1) * alignment;
    void *block = aligned_alloc(alignment, bytes);
    return block ? memset(block, 0, bytes) : NULL;
}

/* Makes the room for `start` to fill in. */
static inline void *bt_module_begin(bt_module *module, size_t bytes, size_t alignment)
{
    bt_own_module = module;
    if (!(module->first_state = bt_module_allocate(bytes, alignment)))
        bt_refuse("there is no memory for a state of %zu bytes", bytes);
    module->starting = true;
    return module->first_state;
}

/* The rules' functions may take and return whatever types convert, so these look at them. */
#define BT_HAS_TYPE(expression, type) __builtin_types_compatible_p(__typeof__(expression), type)
#define BT_IS_POINTER(expression)                                                                  \
    (__builtin_classify_type(expression) == __builtin_classify_type(""))

/* Values are compared by their bytes. */
#if __has_builtin(__builtin_clear_padding)
#define BT_CLEAR_PADDING(address) __builtin_clear_padding(address)
#else
#define BT_CLEAR_PADDING(address) (void)(address)
#endif

/* `show` takes either a drawing or room for a text. */
#define BT_SHOW(type, shown, drawing)                                                              \
    do {                                                                                           \
        enum {                                                                                     \
            BT_DRAWS = BT_HAS_TYPE(show, void(const type *, bt_drawing *)) ||                      \
                       BT_HAS_TYPE(show, void(__typeof__(type) *, bt_drawing *))                   \
        };                                                                                         \
        char bt_lines[BT_TEXT_SIZE] = "";                                                          \
        show(shown, __builtin_choose_expr(BT_DRAWS, drawing, bt_lines));                           \
        if (!BT_DRAWS)                                                                             \
            bt_drawing_lines(drawing, bt_lines);                                                   \
    } while (0)

/* A list holds the choices of the levels above too, and its length may exceed its room. Rules that
 * read or sorted it would count wrongly, so they get a type that has no fields for them. */
typedef struct bt_choices_only_for_bt_offer {
    bt_choices bt_hidden;
} bt_choices_only_for_bt_offer;

static inline void bt_module_offer_one(bt_choices_only_for_bt_offer *list, bt_choice choice)
{
    bt_offer(&list->bt_hidden, choice);
}

static inline void bt_module_offer_range(bt_choices_only_for_bt_offer *list, bt_choice first,
                                         bt_choice last)
{
    bt_offer_range(&list->bt_hidden, first, last);
}

static inline void bt_module_offer_bits(bt_choices_only_for_bt_offer *list, uint64_t bits)
{
    bt_offer_bits(&list->bt_hidden, bits);
}

#define bt_choices bt_choices_only_for_bt_offer
#define bt_offer bt_module_offer_one
#define bt_offer_range bt_module_offer_range
#define bt_offer_bits bt_module_offer_bits

/* Equal positions would differ in padding that cannot be cleared, so there it is an error. */
#if defined(BT_HAS_moves) && !__has_builtin(__builtin_clear_padding)
#pragma GCC diagnostic error "-Wpadded"
#endif

/* The user's own text starts here, for script/c/outline.c. */
extern int bt_module_prelude_ends;

#endif
