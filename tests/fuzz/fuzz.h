/* What the fuzzers share. Each holds a parser to laws, besides having it watched by sanitizers. */
#ifndef TESTS_FUZZ_FUZZ_H
#define TESTS_FUZZ_FUZZ_H

#include <backtrack/backtrack.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define MUST(law)                                                                                  \
    ((law) ? (void)0 : (fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, #law), abort()))

/* Input is taken, or refused with a message. */
static inline bool accepted(bt_status status, const bt_error *error)
{
    MUST(status == BT_OK || (status == BT_BAD_INPUT && *error->message));
    return status == BT_OK;
}

/* For the caller to free(). */
static inline char *text_of(const uint8_t *data, size_t size)
{
    char *text = calloc(size + 1, 1);
    MUST(text);
    return memcpy(text, data, size);
}

/* Of at least one byte. */
static inline FILE *file_of(const uint8_t *data, size_t size)
{
    FILE *file = fmemopen((void *)data, size, "r");
    MUST(file);
    return file;
}

static inline bt_run *small_run(void)
{
    static bt_run *run;
    if (!run) {
        MUST((run = bt_run_new()));
        bt_run_set_threads(run, 1);
        bt_run_set_memory(run, 8 << 20);
    }
    return run;
}

#endif
