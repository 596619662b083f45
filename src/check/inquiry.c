/* Keeps the time of a check, and writes its report. */
#include "check/inquiry.h"

#include "base/array.h"
#include "base/machine.h"
#include "base/reserved.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bt_status bt_inquiry_open(bt_inquiry *self, const bt_checking *options, bt_run *run,
                          bt_check_report *report, bt_error *error)
{
    *report = (bt_check_report){0};
    *self = (bt_inquiry){.report = report, .began = bt_machine_seconds()};
    BT_TRY(BT_CHECK_RESERVED(bt_checking, options, error));
    if (options)
        self->options = *options;
    if (!(self->options.seconds > 0))
        self->options.seconds = BT_CHECKING_SECONDS;
    self->random.state = self->options.seed;
    bt_progress_start(&self->progress, run);
    self->progress.settings.threads = 1;
    self->progress.settings.on_caller = true;
    bt_inquiry_allow(self, 1);
    return BT_OK;
}

bt_status bt_inquiry_close(bt_inquiry *self, bt_status status, const bt_error *cause,
                           bt_error *error)
{
    if (status == BT_BAD_INPUT) {
        bt_check_report_close(self->report);
        bt_inquiry_blame(self, "error", "%s", cause->message);
        status = bt_inquiry_add_example(self, "after", error);
    } else if (status == BT_FAULT_FOUND || status == BT_END) {
        status = BT_OK;
    } else if (status != BT_OK) {
        bt_fail(error, status, "%s", cause->message);
    }
    if (self->options.path)
        *self->options.path = (bt_choices){0};
    free(self->path.items);
    return status;
}

double bt_inquiry_share(const bt_inquiry *self)
{
    return (bt_machine_seconds() - self->began) / self->options.seconds;
}

void bt_inquiry_allow(bt_inquiry *self, double share)
{
    self->deadline = bt_machine_seconds() + share * self->options.seconds;
}

bt_status bt_inquiry_poll(bt_inquiry *self, bt_error *error)
{
    double now = bt_machine_seconds(), share = (now - self->began) / self->options.seconds;
    self->progress.share = share < 1 ? share : 1;
    BT_TRY(bt_progress_poll(&self->progress, error));
    return now < self->deadline ? BT_OK : BT_END;
}

void bt_inquiry_cut(bt_inquiry *self, size_t length)
{
    assert(length <= self->path.length);
    self->path.length = length;
    if (self->options.path)
        *self->options.path = self->path;
}

bt_status bt_inquiry_push(bt_inquiry *self, bt_choice choice, bt_error *error)
{
    BT_TRY(bt_choices_add(&self->path, choice, error));
    bt_inquiry_cut(self, self->path.length);
    return BT_OK;
}

bt_status bt_inquiry_add_example(bt_inquiry *self, const char *role, bt_error *error)
{
    bt_check_example *example = self->report->examples + (self->report->examples[0].role != NULL);
    assert(!example->role);
    if (!(example->choices = malloc((self->path.length + 1) * sizeof(bt_choice))))
        return bt_fail_memory(error);
    for (size_t i = 0; i < self->path.length; i++)
        example->choices[i] = self->path.items[i];
    example->length = self->path.length;
    example->role = role;
    return BT_OK;
}

void bt_inquiry_blame(bt_inquiry *self, const char *fault, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    vsnprintf(self->report->message, sizeof self->report->message, format, values);
    va_end(values);
    self->report->fault = fault;
}

void bt_check_report_close(bt_check_report *report)
{
    for (size_t i = 0; i < BT_CHECK_EXAMPLES; i++) {
        free(report->examples[i].choices);
        report->examples[i] = (bt_check_example){0};
    }
}
