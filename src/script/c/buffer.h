/* Bytes that grow, and whole files of them. All zeros is the empty buffer. */
#ifndef BT_SCRIPT_C_BUFFER_H
#define BT_SCRIPT_C_BUFFER_H

#include "base/fail.h"

#include <stdbool.h>

typedef struct buffer {
    char *bytes; /* with a zero after them, for the owner to free() */
    size_t length, capacity;
} buffer;

bt_status buffer_add(buffer *self, const void *bytes, size_t length, bt_error *error);

/* Adds a word and its zero, to a list of words that lie end to end. */
__attribute__((format(printf, 3, 4))) bt_status buffer_add_word(buffer *self, bt_error *error,
                                                                const char *format, ...);
/* The first word for NULL, and NULL after the last. */
const char *buffer_next_word(const buffer *self, const char *word);

/* Both give BT_SYSTEM_ERROR if the file fails. The first adds to what is there. */
bt_status buffer_read(buffer *self, const char *file, bt_error *error);
bt_status buffer_write(const buffer *self, const char *file, bt_error *error);

#endif
