/* Opens the file of --output, and renames it into place once the answer is whole. Files are
 * compared by their inodes, so links and other spellings of a name make no difference. */
#include "cli/destination.h"

#include "base/array.h"
#include "base/file.h"
#include "ledger/file.h"

#include <assert.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char PARTIAL[] = ".partial";

bt_status destination_fail(const char *name, int failure, bt_error *error)
{
    if (failure == ENOMEM)
        return bt_fail_memory(error);
    return bt_fail(error, BT_SYSTEM_ERROR, "cannot write %s: %s", name, strerror(failure));
}

static const char *name_of(const destination *self)
{
    return self->options->values[OPTION_OUTPUT];
}

static bt_status refuse(const destination *self, const char *what, bt_error *error)
{
    return bt_fail(error, BT_BAD_INPUT, "--output %s would replace %s; name another file",
                   name_of(self), what);
}

/* Scripts look after the files that they open themselves. */
static bool is_an_input(const command_options *options, const char *name)
{
    for (int i = 1; i < options->word_count; i++)
        if (bt_file_is_same(options->words[i], name))
            return true;
    return bt_file_is_open_as(name, STDIN_FILENO) ||
           bt_file_is_same(options->values[OPTION_POSITIONS], name) ||
           bt_file_is_same(options->values[OPTION_LEDGER], name);
}

static bt_status check(const destination *self, const char *path, bt_error *error)
{
    if (ledger_file_is_part(path))
        return refuse(self, "a ledger", error);
    if (is_an_input(self->options, path))
        return refuse(self, "the input", error);
    if (bt_file_stem_length(path, PARTIAL) && access(path, F_OK) == 0)
        return refuse(self, "another run's unfinished output", error);
    return BT_OK;
}

bt_status destination_check_clash(const destination *self, const char *name, bt_error *error)
{
    bool clash = bt_file_is_same(self->path, name) || bt_file_is_same(self->partial, name);
    return clash ? refuse(self, "a ledger", error) : BT_OK;
}

/* Such a name leads to a file that the shell has opened, perhaps to append to it. */
static bool names_a_descriptor(const char *name)
{
    static const char *const STARTS[] = {"/dev/stdout", "/dev/stderr", "/dev/fd/", "/proc/"};
    for (size_t i = 0; i < BT_LENGTH(STARTS); i++)
        if (strncmp(name, STARTS[i], strlen(STARTS[i])) == 0)
            return true;
    return false;
}

/* The first of FILE.partial, FILE.2.partial and so on that does not exist. */
static FILE *create_partial(destination *self)
{
    assert(self->path && !self->partial);
    size_t size = strlen(self->path) + 32;
    char *name = malloc(size);
    FILE *file = NULL;
    for (unsigned number = 1; name && !file && (number == 1 || errno == EEXIST); number++) {
        if (number == 1)
            snprintf(name, size, "%s%s", self->path, PARTIAL);
        else
            snprintf(name, size, "%s.%u%s", self->path, number, PARTIAL);
        file = fopen(name, "wxe");
    }
    if (file)
        self->partial = name;
    else
        free(name);
    return file;
}

bt_status destination_open(destination *self, const command_options *options, FILE **file,
                           bt_error *error)
{
    struct stat old;
    *self = (destination){.options = options};
    const char *name = name_of(self);
    bool exists = stat(name, &old) == 0;
    if (exists && (!S_ISREG(old.st_mode) || names_a_descriptor(name))) {
        BT_TRY(check(self, name, error));
        return (*file = fopen(name, "ae")) ? BT_OK : destination_fail(name, errno, error);
    }
    if (!(self->path = exists ? realpath(name, NULL) : strdup(name)))
        return destination_fail(name, errno, error);
    BT_TRY(check(self, self->path, error));
    if ((exists && access(name, W_OK) != 0) || !(*file = create_partial(self)))
        return destination_fail(name, errno, error);
    if (exists)
        fchmod(fileno(*file), old.st_mode & 0777);
    return BT_OK;
}

void destination_close(destination *self)
{
    free(self->path);
    free(self->partial);
    self->path = self->partial = NULL;
}

bt_status destination_publish(const destination *self, bt_error *error)
{
    assert(self->path && self->partial);
    BT_TRY(check(self, self->path, error));
    return rename(self->partial, self->path) == 0 ? BT_OK
                                                  : destination_fail(name_of(self), errno, error);
}
