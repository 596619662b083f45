/* Draws and explains a state of bt_cover_problem, for the views. */
#ifndef BT_COVER_RULES_DRAWING_H
#define BT_COVER_RULES_DRAWING_H

#include <backtrack/cover.h>

bt_status bt_cover_draw(void *state, const bt_choice *rejected, bt_drawing *drawing,
                        bt_error *error);

/* As in bt_commentary. */
const char *bt_cover_key(const bt_cover *cover);
void bt_cover_outlook(void *state, char *text);

#endif
