/* Draws one solution, by replaying its choices on a state of its own, or one position. */
#include "view/export/escape.h"
#include "view/export/figure.h"
#include "view/model/cell_style.h"
#include "view/model/replay.h"

static bt_status draw(bt_view shown, const bt_choice *choices, size_t length, const char *caption,
                      FILE *file, bt_error *error)
{
    bt_replay replay;
    bt_status status = bt_replay_open(&replay, &shown, error);
    for (size_t i = 0; i < length && status == BT_OK; i++)
        status = bt_replay_set(&replay, i + 1, choices[i], error);
    if (status == BT_OK)
        status = bt_replay_draw(&replay, error);
    if (status == BT_OK && caption)
        bt_figure_write_drawing(file, replay.drawing, caption);
    else if (status == BT_OK)
        bt_drawing_write_plain(file, replay.drawing, (bt_plain_style){bt_escape_plain, "\n", true});
    bt_replay_close(&replay);
    return status;
}

bt_status bt_view_solution(const bt_problem *problem, const bt_choice *choices, size_t length,
                           const char *caption, FILE *file, bt_error *error)
{
    return draw((bt_view){.problem = problem}, choices, length, caption, file, error);
}

bt_status bt_view_position(const bt_game *game, const bt_word *position, const char *caption,
                           FILE *file, bt_error *error)
{
    return draw((bt_view){.game = game, .position = position}, NULL, 0, caption, file, error);
}
