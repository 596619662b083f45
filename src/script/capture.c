/* The bytes count against the script's memory. */
#include "script/capture.h"

#include "base/fail.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static bt_status copy(capture *self, FILE *from, const bt_run *run, bt_error *error)
{
    char bytes[1 << 14];
    for (ssize_t length; (length = read(fileno(from), bytes, sizeof bytes));) {
        if (length < 0)
            return bt_fail(error, BT_SYSTEM_ERROR, "cannot read %s: %s", self->source,
                           strerror(errno));
        if (!bt_account_take(self->memory, (size_t)length))
            return bt_fail(error, BT_OUT_OF_MEMORY, "what %s gives does not fit the memory budget",
                           self->source);
        self->bytes += (size_t)length;
        if (write(self->descriptor, bytes, (size_t)length) != length)
            return bt_fail_memory(error);
        BT_TRY(bt_run_poll(run, error));
    }
    return BT_OK;
}

static bt_status fill(capture *self, const bt_run *run, bt_error *error)
{
    if ((self->descriptor = memfd_create("capture", MFD_CLOEXEC)) < 0)
        return bt_fail(error, BT_SYSTEM_ERROR, "cannot keep what %s gives: %s", self->source,
                       strerror(errno));
    snprintf(self->file, sizeof self->file, "/dev/fd/%d", self->descriptor);
    /* NOLINTNEXTLINE(cert-env33-c): the script has asked for the shell. */
    FILE *from = self->turn ? popen(self->source, "re") : fopen(self->source, "re");
    if (!from)
        return BT_END;
    bt_status status = copy(self, from, run, error);
    self->exit_status = self->turn ? pclose(from) : fclose(from);
    return status;
}

bt_status capture_get(capture **list, const char *source, unsigned turn, bt_account *memory,
                      const bt_run *run, const capture **found, bt_error *error)
{
    for (*found = *list; *found; *found = (*found)->next)
        if ((*found)->turn == turn && strcmp((*found)->source, source) == 0)
            return BT_OK;
    capture *self = malloc(sizeof *self + strlen(source) + 1);
    if (!self)
        return bt_fail_memory(error);
    *self = (capture){.memory = memory, .turn = turn};
    stpcpy(self->source, source);
    bt_status status = fill(self, run, error);
    if (status != BT_OK) {
        capture_free_all(self);
        return status;
    }
    self->next = *list;
    *found = *list = self;
    return BT_OK;
}

void capture_free_all(capture *list)
{
    for (capture *next; list; list = next) {
        next = list->next;
        if (list->descriptor >= 0)
            close(list->descriptor);
        bt_account_return(list->memory, list->bytes);
        free(list);
    }
}
