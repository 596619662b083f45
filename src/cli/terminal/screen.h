/* The terminal as a surface to write on, whatever its size, colours and character set. */
#ifndef BT_CLI_TERMINAL_SCREEN_H
#define BT_CLI_TERMINAL_SCREEN_H

#include <backtrack/drawing.h>

#define NCURSES_WIDECHAR 1
#include <curses.h>

typedef struct area {
    int top, left, rows, columns;
} area;

/* Colours are from the palette of 256, or -1 for the terminal's own. */
typedef struct pen {
    attr_t attributes;
    short ink, ground;
} pen;

static const pen PLAIN_PEN = {A_NORMAL, -1, -1}, BOLD_PEN = {A_BOLD, -1, -1},
                 FAINT_PEN = {A_DIM, -1, -1};

typedef struct screen {
    SCREEN *curses;
    FILE *keyboard;
    bool unicode, colour;
} screen;

bt_status screen_open(screen *self, bt_error *error);
void screen_close(screen *self);
/* Puts the terminal back, if a screen has it. Safe in a signal handler. */
void screen_restore(void);

/* The next key, or ERR after this long. */
int screen_key(int milliseconds);
/* Whether the terminal has gone away. */
bool screen_is_lost(const screen *self);

/* Writes as much of a text as fits in the first row of `room`, and returns the columns taken. */
int screen_write(screen *self, area room, pen style, const char *text);
/* Breaks a text at spaces. Returns the rows that all of it needs, whatever `room` has. */
int screen_wrap(screen *self, area room, pen style, const char *text);

#endif
