/* Draws one solution as plain text, by replaying its choices on a state of its own. */
#include "view/export/escape.h"
#include "view/model/cell_style.h"
#include "view/model/replay.h"

bt_status bt_view_solution(const bt_problem *problem, const bt_choice *choices, size_t length,
                           FILE *file, bt_error *error)
{
    bt_view shown = {.problem = problem};
    bt_replay replay;
    bt_status status = bt_replay_open(&replay, &shown, error);
    for (size_t i = 0; i < length && status == BT_OK; i++)
        status = bt_replay_set(&replay, i + 1, choices[i], error);
    if (status == BT_OK && (status = bt_replay_draw(&replay, error)) == BT_OK)
        bt_drawing_write_plain(file, replay.drawing, (bt_plain_style){bt_escape_plain, "\n", true});
    bt_replay_close(&replay);
    return status;
}
