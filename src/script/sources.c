/* Lists the files of a user's rules, and digests them. Files are read only when a fingerprint is
 * wanted, so other runs pay nothing. */
#include "script/sources.h"

#include "base/array.h"
#include "base/digest.h"
#include "base/text.h"

#include <assert.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

void sources_close(sources *self)
{
    while (self->count)
        free(self->names[--self->count]);
}

bool sources_add(sources *self, const char *name)
{
    assert(self->count <= SOURCES_MAX);
    for (size_t i = 0; i < self->count; i++)
        if (strcmp(self->names[i], name) == 0)
            return true;
    self->overflowed |= self->count == SOURCES_MAX;
    return self->overflowed || ((self->names[self->count] = strdup(name)) && ++self->count);
}

bt_status sources_digest_file(const char *name, bt_fingerprint *print, bt_error *error)
{
    struct stat about;
    char bytes[1 << 14];
    if (stat(name, &about) != 0 || S_ISDIR(about.st_mode) || strcmp(name, "/dev/null") == 0)
        return BT_OK;
    if (!S_ISREG(about.st_mode))
        return bt_fail(error, BT_BAD_INPUT,
                       "%s is a pipe or a device, so another run could not tell whether it has the "
                       "same problem; save it to a file first",
                       name);
    FILE *file = fopen(name, "rbe");
    if (!file)
        return BT_OK;
    for (size_t length; (length = fread(bytes, 1, sizeof bytes, file));)
        bt_digest_bytes(print, bytes, length);
    bt_status status =
        ferror(file) ? bt_fail(error, BT_SYSTEM_ERROR, "cannot read %s: %s", name, strerror(errno))
                     : BT_OK;
    fclose(file);
    return status;
}

size_t sources_folder_length(const char *name)
{
    const char *slash = strrchr(name, '/');
    return slash ? (size_t)(slash - name + 1) : 0;
}

static const char *name_from(const char *home, const char *name)
{
    size_t folder = sources_folder_length(home);
    return strcmp(name, home) == 0 ? "" : strncmp(name, home, folder) == 0 ? name + folder : name;
}

bt_status sources_digest(const sources *self, const char *home, bt_fingerprint *print,
                         bt_error *error)
{
    bt_fingerprint sum = {0};
    if (self->overflowed)
        return bt_fail(error, BT_BAD_INPUT,
                       "%s has more than %d files, which is too many to keep track of; join them",
                       home, SOURCES_MAX);
    for (size_t i = 0; i < self->count; i++) {
        bt_fingerprint one = {0};
        BT_TRY(sources_digest_file(self->names[i], &one, error));
        if (one.words[0])
            bt_digest_text(&one, name_from(home, self->names[i]));
        sum.words[0] += one.words[0];
        sum.words[1] += one.words[1];
    }
    bt_digest_print(print, sum);
    return BT_OK;
}

bt_status sources_digest_arguments(char **argv, int first, int argc, bt_fingerprint *print,
                                   bt_error *error)
{
    sources named = {0};
    bool noted = true;
    for (int i = first; i < argc; i++)
        noted &= access(argv[i], F_OK) != 0 || sources_add(&named, argv[i]);
    bt_status status =
        noted ? sources_digest(&named, argv[0], print, error) : bt_fail_memory(error);
    sources_close(&named);
    return status;
}

static bt_status read_lines(bt_text *lines, bool is_lua, char **text, size_t *length,
                            bt_error *error)
{
    size_t capacity = 0;
    BT_TRY(BT_RESERVE(*text, capacity, 1, error));
    for (;;) {
        BT_TRY(bt_text_next(lines, error));
        size_t more = is_lua && lines->number == 1 && *lines->line == '#' ? 0 : strlen(lines->line);
        BT_TRY(BT_RESERVE(*text, capacity, *length + more + 1, error));
        memcpy(*text + *length, lines->line, more);
        *length += more;
        (*text)[(*length)++] = '\n';
    }
}

bt_status sources_read_text(const char *name, bool is_lua, char **text, size_t *length,
                            bt_error *error)
{
    FILE *file = fopen(name, "rbe");
    *text = NULL;
    *length = 0;
    if (!file)
        return bt_fail(error, BT_BAD_INPUT, "cannot open %s: %s", name, strerror(errno));
    bt_text lines = bt_text_open(file, name);
    bt_status status = read_lines(&lines, is_lua, text, length, error);
    bt_text_close(&lines);
    fclose(file);
    return status == BT_END ? BT_OK : status;
}
