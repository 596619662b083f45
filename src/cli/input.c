/* Opens an input file as a stream that can be cancelled: each read polls the run while it waits for
 * data. */
#include "cli/input.h"

#include "base/fail.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

enum { POLL_MILLISECONDS = 20 };

static ssize_t read_bytes(void *context, char *bytes, size_t room)
{
    const input *self = context;
    while (bt_run_poll(self->run, NULL) == BT_OK) {
        if (poll(&(struct pollfd){.fd = self->descriptor, .events = POLLIN}, 1,
                 POLL_MILLISECONDS) <= 0)
            continue;
        ssize_t length = read(self->descriptor, bytes, room);
        if (length >= 0 || (errno != EAGAIN && errno != EINTR))
            return length;
    }
    errno = ECANCELED;
    return -1;
}

static int seek(void *context, off64_t *offset, int whence)
{
    *offset = lseek(((const input *)context)->descriptor, *offset, whence);
    return *offset < 0 ? -1 : 0;
}

/* Standard input stays open, so that --output can tell whether it is the same file. */
static int close_descriptor(void *context)
{
    const input *self = context;
    return self->descriptor == STDIN_FILENO ? 0 : close(self->descriptor);
}

bt_status input_open(input *self, const char *path, const bt_run *run, const char *advice,
                     bt_error *error)
{
    bool standard = strcmp(path, "-") == 0;
    *self = (input){.name = standard ? "<stdin>" : path, .run = run};
    self->descriptor = standard ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (self->descriptor < 0)
        return bt_fail(error, BT_BAD_INPUT, "cannot open %s: %s%s", path, strerror(errno), advice);
    self->file = fopencookie(
        self, "r",
        (cookie_io_functions_t){.read = read_bytes, .seek = seek, .close = close_descriptor});
    if (self->file)
        return BT_OK;
    close_descriptor(self);
    return bt_fail_memory(error);
}

bt_status input_close(input *self, bt_status status, bt_error *error)
{
    bool failed = ferror(self->file);
    fclose(self->file);
    if (failed)
        BT_TRY(bt_run_poll(self->run, error));
    return status;
}
