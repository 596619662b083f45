/* An answer for FILE is written to FILE.partial and renamed once it is whole. So a run that fails
 * never destroys an earlier answer, and never leaves one that looks final. */
#include "cli/output.h"

#include "base/character.h"
#include "base/fail.h"
#include "base/machine.h"
#include "cli/progress.h"
#include "cluster/cluster.h"

#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Where it gets no memory, jansson may leave out a member or a part of a key, and report nothing.
 */
static atomic_bool json_starved;

static void *allocate_for_json(size_t size)
{
    void *block = malloc(size);
    if (!block)
        json_starved = true;
    return block;
}

static bool names_file(const char *name, const struct stat *file)
{
    struct stat named;
    return name &&
           (strcmp(name, "-") != 0 ? stat(name, &named) : fstat(STDIN_FILENO, &named)) == 0 &&
           named.st_dev == file->st_dev && named.st_ino == file->st_ino;
}

static bool is_an_input(const request *asked, const char *name)
{
    struct stat target;
    if (stat(name, &target) != 0 || !S_ISREG(target.st_mode))
        return false;
    for (int i = 1; i < asked->word_count; i++)
        if (names_file(asked->words[i], &target))
            return true;
    return names_file(asked->values[OPTION_POSITIONS], &target) ||
           names_file(asked->values[OPTION_LEDGER], &target);
}

static bt_status fail_clash(const output *self, bt_error *error)
{
    return bt_fail(error, BT_BAD_INPUT, "--output %s would replace the input; name another file",
                   self->name);
}

bt_status output_spare(const output *self, const char *name, bt_error *error)
{
    struct stat file;
    bool clash = self->partial && stat(name, &file) == 0 &&
                 (names_file(self->path, &file) || names_file(self->partial, &file));
    return clash ? fail_clash(self, error) : BT_OK;
}

/* `old` is the file to be replaced, if there is one. */
static FILE *open_partial(output *self, const struct stat *old)
{
    if (old && access(self->name, W_OK) != 0)
        return NULL;
    self->path = old ? realpath(self->name, NULL) : strdup(self->name);
    if (!self->path || asprintf(&self->partial, "%s.partial", self->path) < 0) {
        self->partial = NULL;
        return NULL;
    }
    FILE *file = fopen(self->partial, "we");
    if (file && old)
        fchmod(fileno(file), old->st_mode & 0777);
    return file;
}

static bt_status fail_write(const output *self, int failure, bt_error *error)
{
    if (failure == ENOMEM)
        return bt_fail_memory(error);
    return bt_fail(error, BT_SYSTEM_ERROR, "cannot write %s: %s", self->name, strerror(failure));
}

static bt_status open_file(output *self, const request *asked, bt_error *error)
{
    struct stat old;
    self->name = asked->values[OPTION_OUTPUT];
    bool exists = stat(self->name, &old) == 0;
    char partial[PATH_MAX];
    snprintf(partial, sizeof partial, "%s.partial", self->name);
    if (is_an_input(asked, self->name) || is_an_input(asked, partial))
        return fail_clash(self, error);
    if (exists && (!S_ISREG(old.st_mode) || strncmp(self->name, "/dev/", 5) == 0))
        self->file = fopen(self->name, "ae");
    else
        self->file = open_partial(self, exists ? &old : NULL);
    if (self->file)
        return BT_OK;
    bt_status status = fail_write(self, errno, error);
    free(self->path);
    free(self->partial);
    return status;
}

bt_status output_open(output *self, const request *asked, output_format format, bt_error *error)
{
    static char buffer[1 << 16];
    *self = (output){.file = stdout, .format = format, .name = "standard output"};
    json_set_alloc_funcs(allocate_for_json, free);
    if (self->format != OUTPUT_TEXT && asked->given & WITH(SHOW))
        return bt_fail(error, BT_BAD_INPUT, "--show draws text, not JSON or CSV; choose one");
    if (asked->values[OPTION_OUTPUT] && strcmp(asked->values[OPTION_OUTPUT], "-") != 0)
        BT_TRY(open_file(self, asked, error));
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

bool output_starve(output *self)
{
    errno = ENOMEM;
    return note(self, false);
}

bool output_flush(output *self)
{
    return note(self, fflush(self->file) == 0 && !ferror(self->file));
}

static void settle_file(output *self, bool finished, bool written)
{
    if (finished && !self->failure && note(self, rename(self->partial, self->path) == 0))
        return;
    if (written)
        output_remark("the unfinished output is in %s", self->partial);
    else
        remove(self->partial);
}

bt_status output_close(output *self, bool finished, bt_error *error)
{
    output_flush(self);
    if (json_starved)
        output_starve(self);
    bool written = ftell(self->file) > 0;
    if (self->file != stdout)
        note(self, fclose(self->file) == 0);
    if (self->partial)
        settle_file(self, finished, written);
    free(self->path);
    free(self->partial);
    return self->failure ? fail_write(self, self->failure, error) : BT_OK;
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
    bool written = text && !json_starved ? output_print(self, "%s\n", text) : output_starve(self);
    free(text);
    return written;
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
    const char *separator = output_separator(self);
    char line[1024], *out = line, *end = out;
    for (size_t i = 0; i < count; i++) {
        if (out > line + sizeof line - 32) {
            fwrite_unlocked(line, 1, (size_t)(out - line), self->file);
            out = line;
        }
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
