/* Pseudocode for the views to show beside a search, as a loop and as a recursion. Each line names
 * the steps at which it runs. */
#ifndef BT_SUBJECT_PSEUDOCODE_H
#define BT_SUBJECT_PSEUDOCODE_H

typedef struct bt_pseudocode_line {
    const char *text;
    const char *roles;          /* the steps at which this line runs, as narrate.h names them */
    const char *with_each_move; /* optional: its text when a winning move does not end a level */
} bt_pseudocode_line;

typedef struct bt_pseudocode {
    const char *title;
    const bt_pseudocode_line *lines; /* ends in one without text */
    const char *array;               /* optional: the stack is shown as an array of this name */
} bt_pseudocode;

/* Each is the loop, and then the recursion. */
extern const bt_pseudocode bt_problem_forms[2], bt_game_forms[2];
/* With columns from 1, and from 0. */
extern const bt_pseudocode bt_queens_forms[2][2];

#endif
