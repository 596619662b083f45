/* `watch` in the playground: in place of the terminal's player, steps are recorded on request. */
#include "cli/terminal/player.h"

#include "base/fail.h"
#include "cli/output.h"
#include "playground/playground.h"
#include "view/export/recorder.h"

/* Slow rules give fewer steps at a time, so that the page has some to show soon. */
static const double SECONDS_PER_REQUEST = 0.25;

static bt_recorder recorder;

bt_status player_run(const bt_view *shown, player_clock *set_clock, void *context, bt_error *error)
{
    set_clock(context, false);
    BT_TRY(bt_recorder_open(&recorder, shown, error));
    emscripten_exit_with_live_runtime();
}

bool playground_record(unsigned most)
{
    bt_error error;
    FILE *reply = fopen(PLAYGROUND_REPLY, "w");
    bt_status status = reply
                           ? bt_recorder_write(&recorder, reply, most, SECONDS_PER_REQUEST, &error)
                           : bt_fail_memory(&error);
    if (reply)
        fclose(reply);
    if (status != BT_OK)
        output_remark("%s", error.message);
    return status == BT_OK;
}
