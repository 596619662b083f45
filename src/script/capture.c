/* Copies the output of a pipe or a command into a memfd. Every byte is charged to the script's
 * memory budget until the capture is freed. */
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
        if (!bt_memory_budget_take(self->memory, (size_t)length))
            return bt_fail(error, BT_OUT_OF_MEMORY, "what %s gives does not fit the memory budget",
                           self->source);
        self->bytes += (size_t)length;
        if (write(self->descriptor, bytes, (size_t)length) != length)
            return bt_fail_memory(error);
        BT_TRY(bt_run_poll(run, error));
    }
    return BT_OK;
}

static bt_status fill(capture *self, capture_source source, const bt_run *run, bool *opened,
                      bt_error *error)
{
    if ((self->descriptor = memfd_create("capture", MFD_CLOEXEC)) < 0)
        return bt_fail(error, BT_SYSTEM_ERROR, "cannot keep what %s gives: %s", self->source,
                       strerror(errno));
    snprintf(self->file, sizeof self->file, "/dev/fd/%d", self->descriptor);
    /* NOLINTBEGIN(cert-env33-c): the script has asked for the shell. */
    if (source.kind == CAPTURE_STATUS) {
        self->exit_status = system(self->source);
        *opened = self->exit_status != -1;
        return BT_OK;
    }
    FILE *from =
        source.kind == CAPTURE_OUTPUT ? popen(self->source, "re") : fopen(self->source, "re");
    /* NOLINTEND(cert-env33-c) */
    *opened = from;
    if (!from)
        return BT_OK;
    bt_status status = copy(self, from, run, error);
    self->exit_status = source.kind == CAPTURE_OUTPUT ? pclose(from) : fclose(from);
    return status;
}

bt_status capture_get(capture **list, capture_source source, bt_memory_budget *memory,
                      const bt_run *run, const capture **found, bt_error *error)
{
    for (*found = *list; *found; *found = (*found)->next)
        if ((*found)->turn == source.turn && strcmp((*found)->source, source.text) == 0)
            return BT_OK;
    capture *self = malloc(sizeof *self + strlen(source.text) + 1);
    if (!self)
        return bt_fail_memory(error);
    *self = (capture){.memory = memory, .turn = source.turn};
    stpcpy(self->source, source.text);
    bool opened = false;
    bt_status status = fill(self, source, run, &opened, error);
    if (status != BT_OK || !opened) {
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
        bt_memory_budget_return(list->memory, list->bytes);
        free(list);
    }
}
