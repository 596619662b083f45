/* An entry is written in a workspace and renamed into place, so it is never seen half made. It ends
 * in a checksum, in case the machine stopped before it reached the disk.
 *
 * What is loaded from here runs with the user's rights. So a folder is used only if it is private,
 * and nobody else can rename it or any folder above it. */
#include "script/c/cache.h"

#include "base/digest.h"
#include "base/machine.h"

#include <assert.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <time.h>
#include <unistd.h>

enum { KEPT_SECONDS = 30 * 24 * 3600, LOCK_SECONDS = 60, LOCK_PAUSE_MICROSECONDS = 20000 };

static bt_status fail_folder(const char *folder, const char *reason, bt_error *error)
{
    bt_fail(error, BT_SYSTEM_ERROR, "cannot keep compiled rules in %s: %s", folder, reason);
    return BT_SYSTEM_ERROR;
}

/* --- Choosing the folder --- */

static const char *absolute_variable(const char *name)
{
    const char *value = getenv(name);
    return value && *value == '/' ? value : NULL;
}

/* A folder that is missing afterwards is noticed then. */
static void make_folder(cache_place place, cache_path *made)
{
    const char *base = absolute_variable("XDG_CACHE_HOME"), *home = absolute_variable("HOME");
    const char *temporary = absolute_variable("TMPDIR") ? absolute_variable("TMPDIR") : "/tmp";
    *made->text = 0;
    if (place == CACHE_FOR_ONE_RUN) {
        snprintf(made->text, PATH_MAX, "%s/backtrack-XXXXXX", temporary);
        if (!mkdtemp(made->text))
            snprintf(made->text, PATH_MAX, "%s/backtrack-", temporary);
        return;
    }
    if (place == CACHE_IN_TMP) {
        snprintf(made->text, PATH_MAX, "%s/backtrack-%lu", temporary, (unsigned long)geteuid());
    } else if (base || home) {
        snprintf(made->text, PATH_MAX, "%s%s", base ? base : home, base ? "" : "/.cache");
        mkdir(made->text, S_IRWXU);
        snprintf(strchr(made->text, 0), 16, "/backtrack");
    }
    mkdir(made->text, S_IRWXU);
}

/* The folder's name has no links in it. */
static bool is_private(const char *folder)
{
    cache_path above;
    struct stat about;
    if (lstat(folder, &about) != 0 || !S_ISDIR(about.st_mode) || about.st_uid != geteuid() ||
        about.st_mode & (S_IRWXG | S_IRWXO))
        return false;
    snprintf(above.text, sizeof above.text, "%s", folder);
    for (char *slash; (slash = strrchr(above.text, '/')) != above.text;) {
        *slash = 0;
        if (lstat(above.text, &about) != 0 || (about.st_uid && about.st_uid != geteuid()) ||
            (about.st_mode & (S_IWGRP | S_IWOTH) && !(about.st_mode & S_ISVTX)))
            return false;
    }
    return true;
}

/* In a folder that all share, another user could have left a link under this name. */
bt_status cache_open(cache *self, cache_place place, bt_error *error)
{
    cache_path wanted;
    struct stat about;
    struct statvfs volume;
    *self = (cache){.place = place, .lock = -1};
    make_folder(place, &wanted);
    if (lstat(wanted.text, &about) != 0 || !realpath(wanted.text, self->folder)) {
        *self->folder = 0;
        return fail_folder(wanted.text, strerror(errno), error);
    }
    if (about.st_uid != geteuid() || !is_private(self->folder))
        return fail_folder(self->folder, "others could change it; set TMPDIR to a private folder",
                           error);
    if (statvfs(self->folder, &volume) == 0 && volume.f_flag & ST_NOEXEC)
        return fail_folder(self->folder, "it is mounted noexec; set TMPDIR to another folder",
                           error);
    return BT_OK;
}

/* --- The workspace --- */

static int remove_one(const char *name, const struct stat *about, int kind, struct FTW *place)
{
    (void)about, (void)kind, (void)place;
    remove(name);
    return 0;
}

static void remove_tree(const char *name)
{
    nftw(name, remove_one, 4, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

/* The folder may be one that the user has linked to, with other things in it. */
static bool is_own_name(const char *name)
{
    return (strspn(name, "0123456789abcdef") == 32 && name[32] == '.') ||
           (strncmp(name, "workspace-", 10) == 0 && strlen(name) == 16);
}

static void remove_old_entries(const cache *self)
{
    DIR *listing = opendir(self->folder);
    if (!listing)
        return;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        cache_path path;
        struct stat about;
        snprintf(path.text, sizeof path.text, "%s/%.64s", self->folder, entry->d_name);
        if (is_own_name(entry->d_name) && lstat(path.text, &about) == 0 &&
            about.st_mtime < time(NULL) - KEPT_SECONDS)
            remove_tree(path.text);
    }
    closedir(listing);
}

bt_status cache_make_workspace(cache *self, bt_error *error)
{
    assert(*self->folder && !*self->workspace);
    remove_old_entries(self);
    snprintf(self->workspace, sizeof self->workspace, "%s/workspace-XXXXXX", self->folder);
    if (mkdtemp(self->workspace))
        return BT_OK;
    *self->workspace = 0;
    return fail_folder(self->folder, strerror(errno), error);
}

cache_path cache_in_workspace(const cache *self, const char *name)
{
    assert(*self->workspace);
    cache_path made;
    snprintf(made.text, sizeof made.text, "%s/%.80s", self->workspace, name);
    return made;
}

void cache_close(cache *self)
{
    if (self->lock >= 0)
        close(self->lock);
    if (*self->workspace)
        remove_tree(self->workspace);
    if (self->place == CACHE_FOR_ONE_RUN && *self->folder)
        remove_tree(self->folder);
}

/* --- Entries --- */

cache_path cache_entry(const cache *self, bt_fingerprint key, const char *kind)
{
    cache_path made;
    snprintf(made.text, sizeof made.text, "%s/%s.%.16s", self->folder, bt_digest_hex(key).text,
             kind);
    return made;
}

static bt_fingerprint checksum(bt_fingerprint key, const buffer *bytes)
{
    bt_digest_bytes(&key, bytes->bytes, bytes->length);
    return key;
}

bool cache_get(const cache *self, bt_fingerprint key, const char *kind, buffer *into)
{
    into->length = 0;
    if (buffer_read(into, cache_entry(self, key, kind).text, NULL) != BT_OK ||
        into->length < sizeof key)
        return false;
    into->length -= sizeof key;
    bt_fingerprint sum = checksum(key, into);
    return memcmp(into->bytes + into->length, &sum, sizeof sum) == 0;
}

bt_status cache_put(const cache *self, bt_fingerprint key, const char *kind, buffer *bytes,
                    bt_error *error)
{
    cache_path draft = cache_in_workspace(self, "entry");
    bt_fingerprint sum = checksum(key, bytes);
    BT_TRY(buffer_add(bytes, &sum, sizeof sum, error));
    BT_TRY(buffer_write(bytes, draft.text, error));
    return rename(draft.text, cache_entry(self, key, kind).text) == 0
               ? BT_OK
               : fail_folder(self->folder, strerror(errno), error);
}

void cache_lock(cache *self, bt_fingerprint key)
{
    assert(self->lock < 0);
    double deadline = bt_machine_seconds() + LOCK_SECONDS;
    self->lock =
        open(cache_entry(self, key, "lock").text, O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
    while (self->lock >= 0 && flock(self->lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK &&
           bt_machine_seconds() < deadline)
        usleep(LOCK_PAUSE_MICROSECONDS);
}
