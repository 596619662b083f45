/* Tells whether two names, or a name and a descriptor, lead to the same plain file. */
#ifndef BT_BASE_FILE_H
#define BT_BASE_FILE_H

#include <stdbool.h>
#include <string.h>
#include <sys/stat.h>

static inline bool bt_file_has_status(const char *name, const struct stat *other)
{
    struct stat named;
    return name && S_ISREG(other->st_mode) && stat(name, &named) == 0 &&
           named.st_dev == other->st_dev && named.st_ino == other->st_ino;
}

/* Either name may be NULL, which leads nowhere. */
static inline bool bt_file_is_same(const char *name, const char *other)
{
    struct stat status;
    return other && stat(other, &status) == 0 && bt_file_has_status(name, &status);
}

static inline bool bt_file_is_open_as(const char *name, int descriptor)
{
    struct stat status;
    return fstat(descriptor, &status) == 0 && bt_file_has_status(name, &status);
}

/* The length of a name without this suffix, or 0 if it has another. */
static inline size_t bt_file_stem_length(const char *name, const char *suffix)
{
    size_t length = strlen(name), tail = strlen(suffix);
    return length > tail && strcmp(name + length - tail, suffix) == 0 ? length - tail : 0;
}

#endif
