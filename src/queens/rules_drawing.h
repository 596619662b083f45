/* Describes a partial placement to the views. Both functions take a bt_placement as their state. */
#ifndef BT_QUEENS_RULES_DRAWING_H
#define BT_QUEENS_RULES_DRAWING_H

#include <backtrack/queens.h>

void bt_placement_object(void *state, bt_choice choice, char *text);
bt_status bt_placement_draw(void *state, const bt_choice *rejected, bt_drawing *drawing,
                            bt_error *error);

#endif
