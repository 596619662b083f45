/* Writes the page of web/, with a recorded search inside. */
#include "base/fail.h"
#include "view/export/assets.h"
#include "view/export/escape.h"
#include "view/export/recorder.h"

#include <assert.h>
#include <math.h>
#include <string.h>

enum { STEPS_MAX = 100000 };

/* Copies the page up to a gap, and returns what follows it. */
static const char *copy_until(FILE *file, const char *page, const char *gap)
{
    assert(strstr(page, gap) && "the page has its gaps, in order");
    size_t length = (size_t)(strstr(page, gap) - page);
    fwrite(page, 1, length, file);
    return page + length + strlen(gap);
}

/* BT_LIMIT_REACHED if it has more steps than a page holds. */
static bt_status measure(const bt_view *shown, bt_error *error)
{
    bt_stepper steps;
    bt_status status = bt_stepper_open(&steps, shown, error);
    for (uint64_t taken = 0; status == BT_OK && steps.now.kind != BT_STEP_END; taken++)
        status = taken < STEPS_MAX ? bt_stepper_next(&steps, error) : BT_LIMIT_REACHED;
    bt_stepper_close(&steps);
    return status;
}

static bt_status write_page(bt_recorder *recorder, FILE *file, bt_error *error)
{
    const char *rest = copy_until(file, (const char *)bt_asset_page, "{{title}}");
    bt_escape_markup(file, recorder->shown->title);
    rest = copy_until(file, rest, "{{recording}}");
    BT_TRY(bt_recorder_write(recorder, file, STEPS_MAX, INFINITY, error));
    fputs(rest, file);
    return BT_OK;
}

bt_status bt_view_page(const bt_view *shown, FILE *file, bt_page_report *report, bt_error *error)
{
    bool can_remember = shown->game || shown->problem->subproblem;
    bt_status status = can_remember && !shown->remember ? measure(shown, error) : BT_OK;
    *report = (bt_page_report){.remembers = status == BT_LIMIT_REACHED};
    BT_TRY(report->remembers ? BT_OK : status);
    bt_view chosen = *shown;
    chosen.remember |= report->remembers;
    bt_recorder recorder;
    status = bt_recorder_open(&recorder, &chosen, error);
    if (report->remembers)
        recorder.notice = "The plain search is longer than a page holds, so this one remembers "
                          "what it has met before.";
    if (status == BT_OK)
        status = write_page(&recorder, file, error);
    if (status == BT_OK && !bt_recorder_is_complete(&recorder))
        report->cut_after = recorder.recorded - 1;
    bt_recorder_close(&recorder);
    return status;
}
