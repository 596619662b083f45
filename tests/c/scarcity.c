/* Linked into a copy of the command, to make its allocations and thread starts fail. Those of Lua,
 * jansson and SQLite come through here too.
 *
 *   FAIL_AT=K     the Kth fails, counting from 1
 *   FAIL_FROM=K   so do all after it
 *   TALLY=FILE    gets the number that were asked for */
#include <sqlite3.h>

#include <errno.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

static atomic_long asked;
static long fail_at, fail_from;

static bool fails(void)
{
    long number = ++asked;
    if (number != fail_at && (!fail_from || number < fail_from))
        return false;
    errno = ENOMEM;
    return true;
}

/* NOLINTBEGIN: the linker sets these names. */
/* clang-format off */
#define WRAP(type, name, failure, parameters, ...) \
    type __real_##name parameters; \
    type __wrap_##name parameters; \
    type __wrap_##name parameters { return fails() ? (failure) : __real_##name(__VA_ARGS__); }

WRAP(void *, malloc, NULL, (size_t a), a)
WRAP(void *, calloc, NULL, (size_t a, size_t b), a, b)
WRAP(void *, realloc, NULL, (void *a, size_t b), a, b)
WRAP(void *, aligned_alloc, NULL, (size_t a, size_t b), a, b)
WRAP(void *, mmap, MAP_FAILED, (void *a, size_t b, int c, int d, int e, off_t f), a, b, c, d, e, f)
WRAP(char *, strdup, NULL, (const char *a), a)
WRAP(char *, realpath, NULL, (const char *a, char *b), a, b)
WRAP(FILE *, fopen, NULL, (const char *a, const char *b), a, b)
WRAP(FILE *, fmemopen, NULL, (void *a, size_t b, const char *c), a, b, c)
WRAP(int, pthread_create, EAGAIN, (pthread_t *a, const pthread_attr_t *b, void *(*c)(void *), void *d), a, b, c, d)
/* clang-format on */

int __wrap_asprintf(char **text, const char *format, ...);
int __wrap_asprintf(char **text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = fails() ? -1 : vasprintf(text, format, arguments);
    va_end(arguments);
    return length;
}

static void write_tally(void)
{
    FILE *file = getenv("TALLY") ? __real_fopen(getenv("TALLY"), "we") : NULL;
    if (file) {
        fprintf(file, "%ld\n", asked);
        fclose(file);
    }
}
/* NOLINTEND */

static sqlite3_mem_methods usual;

static void *allocate_for_sqlite(int size)
{
    return fails() ? NULL : usual.xMalloc(size);
}

static void *reallocate_for_sqlite(void *block, int size)
{
    return fails() ? NULL : usual.xRealloc(block, size);
}

static long setting(const char *name)
{
    const char *text = getenv(name);
    return text ? strtol(text, NULL, 10) : 0;
}

__attribute__((constructor)) static void start(void)
{
    fail_at = setting("FAIL_AT");
    fail_from = setting("FAIL_FROM");
    sqlite3_config(SQLITE_CONFIG_GETMALLOC, &usual);
    sqlite3_mem_methods scarce = usual;
    scarce.xMalloc = allocate_for_sqlite;
    scarce.xRealloc = reallocate_for_sqlite;
    sqlite3_config(SQLITE_CONFIG_MALLOC, &scarce);
    atexit(write_tally);
}
