/* Keeps the version of each file that a script has opened, in a search tree by name. A version is a
 * hash of the inode, the size and the time of the last write. */
#include "script/file_versions.h"

#include "base/hash.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

typedef struct known_file {
    const char *name; /* it lies after this */
    uint64_t version;
    bool written;
} known_file;

static int compare_names(const void *one, const void *other)
{
    return strcmp(((const known_file *)one)->name, ((const known_file *)other)->name);
}

void file_versions_close(file_versions *self)
{
    tdestroy(self->by_name, free);
}

file_age file_versions_note(file_versions *self, const char *name, const struct stat *status,
                            bool writing)
{
    int64_t facts[] = {(int64_t)status->st_ino, status->st_size, status->st_mtim.tv_sec,
                       status->st_mtim.tv_nsec};
    known_file now = {name, bt_hash_bytes(facts, sizeof facts), writing};
    known_file **known = (known_file **)tfind(&now, &self->by_name, compare_names);
    if (known) {
        file_age age = (*known)->version == now.version ? FILE_UNCHANGED : FILE_CHANGED;
        (*known)->version = now.version;
        return ((*known)->written |= writing) ? FILE_WRITTEN : age;
    }
    known_file *added = malloc(sizeof *added + strlen(name) + 1);
    if (!added)
        return FILE_NO_MEMORY;
    *added = now;
    added->name = memcpy(added + 1, name, strlen(name) + 1);
    if (tsearch(added, &self->by_name, compare_names))
        return writing ? FILE_WRITTEN : FILE_UNSEEN;
    free(added);
    return FILE_NO_MEMORY;
}
