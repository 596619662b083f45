/* The algorithm as pseudocode, in its two forms. */
#ifndef BT_VIEW_MODEL_PSEUDOCODE_H
#define BT_VIEW_MODEL_PSEUDOCODE_H

typedef struct pseudocode_line {
    const char *text;
    const char *roles;          /* the steps at which this line runs, as narrate.h names them */
    const char *with_each_move; /* optional: its text when a winning move does not end a level */
} pseudocode_line;

typedef struct pseudocode {
    const char *title;
    const pseudocode_line *lines; /* ends in one without text */
    const char *array;            /* optional: the stack is shown as an array of this name */
} pseudocode;

/* Each is the loop, and then the recursion. */
extern const pseudocode PROBLEM_FORMS[2], GAME_FORMS[2];

#endif
