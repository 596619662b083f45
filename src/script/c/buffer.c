/* Grows a buffer by doubling, and reads and writes it as a file. */
#include "script/c/buffer.h"

#include "base/array.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bt_status buffer_add(buffer *self, const void *bytes, size_t length, bt_error *error)
{
    BT_TRY(
        bt_array_grow((void *)&self->bytes, &self->capacity, self->length + length + 1, 1, error));
    memcpy(self->bytes + self->length, bytes, length);
    self->bytes[self->length += length] = 0;
    return BT_OK;
}

bt_status buffer_add_word(buffer *self, bt_error *error, const char *format, ...)
{
    char *word;
    va_list values;
    va_start(values, format);
    int length = vasprintf(&word, format, values);
    va_end(values);
    if (length < 0)
        return bt_fail_memory(error);
    bt_status status = buffer_add(self, word, (size_t)length + 1, error);
    free(word);
    return status;
}

const char *buffer_next_word(const buffer *self, const char *word)
{
    size_t at = word ? (size_t)(strchr(word, 0) + 1 - self->bytes) : 0;
    return at < self->length ? self->bytes + at : NULL;
}

static bt_status fail_file(const char *doing, const char *file, bt_error *error)
{
    bt_fail(error, BT_SYSTEM_ERROR, "cannot %s %s: %s", doing, file, strerror(errno));
    return BT_SYSTEM_ERROR;
}

bt_status buffer_read(buffer *self, const char *file, bt_error *error)
{
    char chunk[1 << 14];
    FILE *stream = fopen(file, "rbe");
    if (!stream)
        return fail_file("read", file, error);
    bt_status status = BT_OK;
    for (size_t length = 1; status == BT_OK && length;) {
        length = fread(chunk, 1, sizeof chunk, stream);
        status = ferror(stream) ? fail_file("read", file, error)
                                : buffer_add(self, chunk, length, error);
    }
    fclose(stream);
    return status;
}

bt_status buffer_write(const buffer *self, const char *file, bt_error *error)
{
    FILE *stream = fopen(file, "wbe");
    if (!stream)
        return fail_file("write", file, error);
    bool written = fwrite(self->bytes, 1, self->length, stream) == self->length;
    return fclose(stream) == 0 && written ? BT_OK : fail_file("write", file, error);
}
