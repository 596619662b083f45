/* Opens and locks a ledger's file, and checks its header before SQLite sees it. SQLite's own locks
 * come and go with each transaction, which lets `status` read during a run. The writer also locks
 * the first byte, which SQLite never does, for as long as it lives. The system drops that lock
 * however the process ends. */
#include "ledger/file.h"

#include "base/fail.h"
#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sqlite3.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    RETRIES_FOR_A_RUN = 200, /* the ranks of a job that was just killed take a moment to go */
    HEADER_BYTES = 100,
    FORMAT_AT = 60,
    APPLICATION_AT = 68,
};

/* A lock of the older kind belongs to the process, and SQLite would drop it along with its own. */
#ifdef F_OFD_SETLK
static bool try_lock(int descriptor, bool writing)
{
    struct flock lock = {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_len = 1};
    if (writing)
        return fcntl(descriptor, F_OFD_SETLK, &lock) == 0;
    return fcntl(descriptor, F_OFD_GETLK, &lock) != 0 || lock.l_type == F_UNLCK;
}
#else
static bool try_lock(int descriptor, bool writing)
{
    (void)descriptor;
    errno = ENOTSUP;
    return !writing;
}
#endif

static bt_status lock(const ledger_file *self, bt_error *error)
{
    for (int retries = 0; !try_lock(self->descriptor, true); retries++) {
        if (errno != EAGAIN && errno != EACCES)
            return bt_fail(error, BT_SYSTEM_ERROR,
                           "cannot lock %s: %s; keep the ledger on a file system that has locks",
                           self->name, strerror(errno));
        if (retries == RETRIES_FOR_A_RUN)
            return bt_fail(error, BT_BAD_INPUT,
                           "%s is held by another run; wait for it to end, or give each run a "
                           "--shard and a ledger of its own",
                           self->name);
        sqlite3_sleep(LEDGER_RETRY_MILLISECONDS);
    }
    return BT_OK;
}

static uint32_t header_field(const unsigned char *header, size_t at)
{
    uint32_t value = 0;
    for (size_t i = 0; i < 4; i++)
        value = value << 8 | header[at + i];
    return value;
}

ledger_path ledger_file_beside(const char *name, const char *suffix)
{
    ledger_path made;
    char real[PATH_MAX];
    snprintf(made.text, sizeof made.text, "%s%s", realpath(name, real) ? real : name, suffix);
    return made;
}

/* SQLite may write the header last, so a first transaction that is under way or was cut off can
 * leave zeros there. */
static bool is_being_begun(const char *name, const unsigned char *header)
{
    return memcmp(header, (unsigned char[HEADER_BYTES]){0}, HEADER_BYTES) == 0 &&
           access(ledger_file_beside(name, LEDGER_JOURNAL).text, F_OK) == 0;
}

static bool has_signature(const unsigned char *header)
{
    return memcmp(header, "SQLite format 3", 16) == 0 &&
           header_field(header, APPLICATION_AT) == LEDGER_APPLICATION;
}

static bool is_ledger(const char *name)
{
    struct stat file;
    unsigned char header[HEADER_BYTES] = {0};
    int descriptor =
        stat(name, &file) == 0 && S_ISREG(file.st_mode) ? open(name, O_RDONLY | O_CLOEXEC) : -1;
    if (descriptor < 0)
        return false;
    ssize_t length = pread(descriptor, header, sizeof header, 0);
    bool found = has_signature(header) || is_being_begun(name, header) ||
                 (length == 0 && !try_lock(descriptor, false));
    close(descriptor);
    return found;
}

bool ledger_file_is_part(const char *name)
{
    char stem[PATH_MAX];
    size_t length =
        bt_file_stem_length(name, LEDGER_JOURNAL) + bt_file_stem_length(name, LEDGER_PENDING);
    snprintf(stem, sizeof stem, "%.*s", (int)length, name);
    return is_ledger(name) || is_ledger(stem);
}

/* SQLite never sees another program's file, which it might set about repairing. An empty file is a
 * ledger that is yet to be begun. */
static bt_status check_header(const ledger_file *self, bt_error *error)
{
    unsigned char header[HEADER_BYTES] = {0};
    ssize_t length = pread(self->descriptor, header, sizeof header, 0);
    if (length < 0)
        return bt_fail(error, BT_SYSTEM_ERROR, "cannot read %s: %s", self->name, strerror(errno));
    if (length == 0 || is_being_begun(self->name, header))
        return BT_OK;
    if (!has_signature(header))
        return bt_fail(error, BT_BAD_INPUT,
                       "%s is not a ledger, or its start is damaged; name a ledger or a new file",
                       self->name);
    uint32_t format = header_field(header, FORMAT_AT);
    if (format > LEDGER_NEWEST_FORMAT)
        return bt_fail(error, BT_BAD_INPUT,
                       "%s has the newer format %u, and this backtrack knows only %d; use a newer "
                       "backtrack",
                       self->name, format, LEDGER_NEWEST_FORMAT);
    return format ? BT_OK : ledger_file_fail_damaged(self, "it has no format version", error);
}

static bt_status open_descriptor(ledger_file *self, bool writing, bt_error *error)
{
    struct stat file;
    int flags = (writing ? O_RDWR : O_RDONLY) | O_CLOEXEC | O_NONBLOCK;
    if (strcmp(self->name, "-") == 0)
        return bt_fail(error, BT_BAD_INPUT, "a ledger must be a file, not -");
    self->descriptor = open(self->name, flags);
    bool missing = self->descriptor < 0 && errno == ENOENT;
    if (missing && writing)
        self->descriptor = open(self->name, flags | O_CREAT, 0666);
    if (self->descriptor < 0 || fstat(self->descriptor, &file) != 0)
        return bt_fail(error, BT_BAD_INPUT, "cannot open %s: %s", self->name, strerror(errno));
    if (!S_ISREG(file.st_mode))
        return bt_fail(error, BT_BAD_INPUT, "%s is not a ledger, nor a plain file", self->name);
    if (writing)
        BT_TRY(lock(self, error));
    self->held = !writing && !try_lock(self->descriptor, false);
    self->created = missing;
    return check_header(self, error);
}

static int wait_for_lock(void *context, int retries)
{
    sqlite3_sleep(LEDGER_RETRY_MILLISECONDS);
    return retries < ((const ledger_file *)context)->retries;
}

/* The "./" keeps a name such as ":memory:" a file's name. */
bt_status ledger_file_connect(ledger_file *self, const char *path, bool writing, bt_error *error)
{
    char *plain;
    if (asprintf(&plain, "%s%s", *path == '/' ? "" : "./", path) < 0)
        return bt_fail_memory(error);
    sqlite3_close(self->database);
    int mode = writing ? SQLITE_OPEN_READWRITE : SQLITE_OPEN_READONLY;
    int code = sqlite3_open_v2(plain, &self->database, mode | SQLITE_OPEN_NOMUTEX, NULL);
    free(plain);
    BT_TRY(ledger_file_check(self, code, error));
    sqlite3_busy_handler(self->database, wait_for_lock, self);
    /* Nothing that a ledger holds is ever run. */
    sqlite3_db_config(self->database, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, NULL);
    sqlite3_db_config(self->database, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
    sqlite3_db_config(self->database, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
    BT_TRY(ledger_file_run(
        self, "PRAGMA cell_size_check = ON; PRAGMA ignore_check_constraints = ON", error));
    return self->writing ? ledger_file_run(self, "PRAGMA synchronous = FULL", error) : BT_OK;
}

bt_status ledger_file_open(ledger_file *self, const char *name, bool writing, bt_error *error)
{
    *self = (ledger_file){
        .name = name, .descriptor = -1, .writing = writing, .retries = LEDGER_USUAL_RETRIES};
    BT_TRY(open_descriptor(self, writing, error));
    return ledger_file_connect(self, name, writing, error);
}

void ledger_file_close(ledger_file *self)
{
    struct stat file;
    sqlite3_close(self->database);
    if (self->created && fstat(self->descriptor, &file) == 0 && file.st_size == 0)
        unlink(self->name);
    if (self->descriptor >= 0)
        close(self->descriptor);
}

bt_status ledger_file_fail_damaged(const ledger_file *self, const char *how, bt_error *error)
{
    return bt_fail(error, BT_BAD_INPUT,
                   "%s is damaged: %s; restore a copy of it, or begin a new ledger", self->name,
                   how);
}

bt_status ledger_file_check(const ledger_file *self, int code, bt_error *error)
{
    int cause = sqlite3_system_errno(self->database);
    switch (code) {
    case SQLITE_OK:
    case SQLITE_ROW:
    case SQLITE_DONE:
        return BT_OK;
    case SQLITE_NOMEM:
        return bt_fail_memory(error);
    case SQLITE_BUSY:
        return bt_fail(error, BT_SYSTEM_ERROR,
                       "another program keeps %s locked; close that, and run this again",
                       self->name);
    case SQLITE_FULL:
    case SQLITE_IOERR:
    case SQLITE_CANTOPEN:
    case SQLITE_READONLY:
    case SQLITE_PERM:
        return bt_fail(error, BT_SYSTEM_ERROR,
                       "cannot update %s: %s; what it held is whole, so put that right and run "
                       "this again",
                       self->name,
                       code == SQLITE_FULL ? "the disk is full"
                       : cause             ? strerror(cause)
                                           : sqlite3_errstr(code));
    default:
        return ledger_file_fail_damaged(
            self, code == SQLITE_ERROR ? "its tables are not a ledger's" : sqlite3_errstr(code),
            error);
    }
}

bt_status ledger_file_run(const ledger_file *self, const char *statements, bt_error *error)
{
    return ledger_file_check(self, sqlite3_exec(self->database, statements, NULL, NULL, NULL),
                             error);
}

bool ledger_file_is_in_transaction(const ledger_file *self)
{
    return !sqlite3_get_autocommit(self->database);
}
