/* Writes answers through one buffer, and keeps the first failure for the end. */
#include "cli/output.h"

#include "base/character.h"
#include "base/fail.h"
#include "base/machine.h"
#include "cli/progress_bar.h"
#include "cli/signals.h"
#include "cluster/cluster.h"

#include <assert.h>
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Where it gets no memory, jansson may leave out a member or a part of a key, and report nothing.
 */
static atomic_bool json_out_of_memory;

static void *allocate_for_json(size_t size)
{
    void *block = malloc(size);
    if (!block)
        json_out_of_memory = true;
    return block;
}

static bt_status open_file(output *self, const command_options *options, bt_error *error)
{
    self->name = options->values[OPTION_OUTPUT];
    bt_status status = destination_open(&self->target, options, &self->file, error);
    if (status == BT_OK)
        signals_set_output(fileno(self->file), self->target.partial);
    else
        destination_close(&self->target);
    return status;
}

bt_status output_open(output *self, const command_options *options, output_format format,
                      bt_error *error)
{
    static char buffer[1 << 16];
    *self = (output){.file = stdout, .format = format, .name = "standard output"};
    json_set_alloc_funcs(allocate_for_json, free);
    if (options->values[OPTION_OUTPUT] && strcmp(options->values[OPTION_OUTPUT], "-") != 0)
        BT_TRY(open_file(self, options, error));
    self->terminal = isatty(fileno(self->file));
    setvbuf(self->file, buffer, self->terminal ? _IOLBF : _IOFBF, sizeof buffer);
    return BT_OK;
}

static bool note(output *self, bool succeeded)
{
    if (!succeeded && !self->failure)
        self->failure = errno ? errno : EIO;
    return !self->failure;
}

bool output_fail_memory(output *self)
{
    errno = ENOMEM;
    return note(self, false);
}

bool output_flush(output *self)
{
    return note(self, fflush(self->file) == 0 && !ferror(self->file));
}

bt_status output_close(output *self, bt_status status, bt_error *error)
{
    output_flush(self);
    if (json_out_of_memory)
        output_fail_memory(self);
    const char *partial = self->target.partial;
    bool written = ftell(self->file) > 0;
    signals_set_output(STDERR_FILENO, NULL);
    if (self->file != stdout)
        note(self, fclose(self->file) == 0);
    if (self->failure &&
        (self->failure != ECANCELED || (status = bt_run_poll(self->run, error)) == BT_OK))
        status = destination_fail(self->name, self->failure, error);
    if (partial && status == BT_OK)
        status = destination_publish(&self->target, error);
    if (partial && status != BT_OK && written)
        output_remark("the unfinished output is in %s", partial);
    else if (partial && status != BT_OK)
        remove(partial);
    destination_close(&self->target);
    return status;
}

bool output_write(output *self, const char *bytes, size_t length)
{
    if (self->terminal)
        progress_clear();
    return note(self, fwrite(bytes, 1, length, self->file) == length);
}

bool output_print(output *self, const char *format, ...)
{
    if (self->failure)
        return false;
    if (self->terminal)
        progress_clear();
    va_list arguments;
    va_start(arguments, format);
    int length = vfprintf(self->file, format, arguments);
    va_end(arguments);
    return note(self, length >= 0);
}

bool output_json(output *self, json_t *value)
{
    char *text = json_dumps(value, 0);
    json_decref(value);
    bool written =
        text && !json_out_of_memory ? output_print(self, "%s\n", text) : output_fail_memory(self);
    free(text);
    return written;
}

json_t *output_json_nodes(uint64_t nodes)
{
    return nodes ? json_sprintf("%" PRIu64, nodes) : NULL;
}

/* Listing spends much of its time here, and printf would take several times as long. */
BT_INLINE char *put_digits(char *out, uint64_t value)
{
    static const char PAIRS[] =
        "00010203040506070809101112131415161718192021222324252627282930313233"
        "34353637383940414243444546474849505152535455565758596061626364656667"
        "6869707172737475767778798081828384858687888990919293949596979899";
    if (value < 100) {
        memcpy(out, PAIRS + 2 * value + (value < 10), 2);
        return out + 1 + (value > 9);
    }
    if (value < 10000) {
        memcpy(out, PAIRS + 2 * (value / 100) + (value < 1000), 2);
        out += 1 + (value > 999);
        memcpy(out, PAIRS + 2 * (value % 100), 2);
        return out + 2;
    }
    char *end = out;
    for (uint64_t rest = value; rest; rest /= 10)
        end++;
    for (char *digit = end; value; value /= 10)
        *--digit = (char)('0' + value % 10);
    return end;
}

char *output_digits(char *out, uint64_t value)
{
    return put_digits(out, value);
}

const char *output_separator(const output *self)
{
    return self->format == OUTPUT_JSON ? ", " : self->format == OUTPUT_CSV ? "," : " ";
}

void output_numbers(output *self, const bt_choice *numbers, size_t count, int shift)
{
    enum { PIECES_PER_POLL = 1024 };
    const char *separator = output_separator(self);
    unsigned pieces = 0;
    char line[1024], *out = line, *end = out;
    for (size_t i = 0; i < count; i++) {
        if (out > line + sizeof line - 32) {
            fwrite_unlocked(line, 1, (size_t)(out - line), self->file);
            out = line;
            errno = ECANCELED;
            if (++pieces % PIECES_PER_POLL == 0 &&
                !note(self, bt_run_poll(self->run, NULL) == BT_OK))
                return;
        }
        assert(numbers[i] + shift >= 0);
        end = put_digits(out, (uint64_t)(numbers[i] + shift));
        memcpy(end, separator, 2);
        out = end + 1 + (separator[1] != '\0');
    }
    fwrite_unlocked(line, 1, (size_t)(end - line), self->file);
}

void output_note_failure(output *self)
{
    note(self, !ferror_unlocked(self->file));
}

void output_remark(const char *format, ...)
{
    if (!cluster_leads())
        return;
    progress_clear();
    char text[2 * sizeof(bt_error) + PATH_MAX];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    for (char *at = text; (at = strpbrk(at, "\t\n"));)
        *at = ' ';
    bt_text_make_printable(text);
    fprintf(stderr, "backtrack: %s\n", text);
}
