/* One check of some rules: its budget, and the report that it fills in. */
#ifndef BT_CHECK_INQUIRY_H
#define BT_CHECK_INQUIRY_H

#include "base/fail.h"
#include "base/random.h"
#include "run/progress.h"

#include <backtrack/check.h>

/* Throughout this folder, a function gives BT_FAULT_FOUND once the report has its fault, and BT_END
 * when its time or its memory is used up. */
#define BT_FAULT_FOUND BT_LIMIT_REACHED

/* What the rules claim of a state. It may vary, unless it is suspected of hiding another fault. */
typedef enum bt_claim { BT_NO_CLAIM, BT_CLAIM_BOUND, BT_CLAIM_CHOICE_BOUND, BT_CLAIM_KEY } bt_claim;

typedef struct bt_inquiry {
    bt_checking options;
    bt_check_report *report;
    bt_progress_tracker progress;
    bt_random random;
    double began, deadline; /* the second is that of the step under way */
    bt_choices path;        /* the choices being made */
    bt_claim watched;       /* it counts among the answers */
} bt_inquiry;

/* It holds nothing until it is used. */
bt_status bt_inquiry_open(bt_inquiry *self, const bt_checking *options, bt_run *run,
                          bt_check_report *report, bt_error *error);
/* Turns the status of the whole into that of the public call. An error in the rules is a fault. */
bt_status bt_inquiry_close(bt_inquiry *self, bt_status status, const bt_error *cause,
                           bt_error *error);

/* The share of its seconds that has gone. */
double bt_inquiry_share(const bt_inquiry *self);
/* Gives the next step this share of the seconds, from now. */
void bt_inquiry_allow(bt_inquiry *self, double share);
/* BT_END after the deadline. */
bt_status bt_inquiry_poll(bt_inquiry *self, bt_error *error);

/* Change `path`. */
bt_status bt_inquiry_push(bt_inquiry *self, bt_choice choice, bt_error *error);
void bt_inquiry_cut(bt_inquiry *self, size_t length);

/* Adds a copy of `path` to the report. */
bt_status bt_inquiry_add_example(bt_inquiry *self, const char *role, bt_error *error);
__attribute__((format(printf, 3, 4))) void bt_inquiry_blame(bt_inquiry *self, const char *fault,
                                                            const char *format, ...);
#define BT_ACCUSE(inquiry, ...) (bt_inquiry_blame(inquiry, __VA_ARGS__), (bt_status)BT_FAULT_FOUND)

/* For the status of a step, whose end is not that of the check. */
static inline bt_status bt_inquiry_go_on(bt_status status)
{
    return status == BT_END ? BT_OK : status;
}

#endif
