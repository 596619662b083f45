/* Files are read only when a fingerprint is wanted, so other runs pay nothing. */
#include "script/sources.h"

#include "base/digest.h"
#include "base/fail.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

void sources_close(sources *self)
{
    while (self->count)
        free(self->names[--self->count]);
}

bool sources_add(sources *self, const char *name)
{
    for (size_t i = 0; i < self->count; i++)
        if (strcmp(self->names[i], name) == 0)
            return true;
    return self->count == SOURCES_MAX ||
           ((self->names[self->count] = strdup(name)) && ++self->count);
}

static bt_status digest_file(const char *name, bt_fingerprint *print, bt_error *error)
{
    struct stat about;
    char bytes[1 << 14];
    FILE *file = stat(name, &about) == 0 && S_ISREG(about.st_mode) && about.st_size
                     ? fopen(name, "rbe")
                     : NULL;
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

bt_status sources_digest(const sources *self, bt_fingerprint *print, bt_error *error)
{
    bt_fingerprint sum = {0};
    for (size_t i = 0; i < self->count; i++) {
        bt_fingerprint one = {0};
        BT_TRY(digest_file(self->names[i], &one, error));
        sum.words[0] += one.words[0];
        sum.words[1] += one.words[1];
    }
    bt_digest_print(print, sum);
    return BT_OK;
}
