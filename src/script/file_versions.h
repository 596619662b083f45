/* Whether a file is still what it was when a script first opened it. */
#ifndef BT_SCRIPT_FILE_VERSIONS_H
#define BT_SCRIPT_FILE_VERSIONS_H

#include <stdbool.h>
#include <sys/stat.h>

/* All zeros is empty. For one thread at a time. */
typedef struct file_versions {
    void *by_name;
} file_versions;

typedef enum file_age {
    FILE_UNSEEN,
    FILE_UNCHANGED,
    FILE_CHANGED,
    FILE_WRITTEN, /* the script has opened it for writing */
    FILE_NO_MEMORY,
} file_age;

void file_versions_close(file_versions *self);

/* Notes the present version. `status` is all zeros for a file that is missing. */
file_age file_versions_note(file_versions *self, const char *name, const struct stat *status,
                            bool writing);

#endif
