/* Takes the terminal over through curses, and gives it back as it was. */
#include "cli/terminal/screen.h"

#include "base/array.h"
#include "base/text.h"

#include <assert.h>
#include <langinfo.h>
#include <poll.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <termios.h>
#include <unistd.h>
#include <wchar.h>

/* Curses cannot be called from a signal handler, so what endwin would do is worked out first. */
static struct {
    atomic_bool armed;
    struct termios modes;
    char codes[256];
} saved_terminal;

void screen_restore(void)
{
    if (!atomic_exchange(&saved_terminal.armed, false))
        return;
    tcsetattr(STDOUT_FILENO, TCSANOW, &saved_terminal.modes);
    ssize_t written = write(STDOUT_FILENO, saved_terminal.codes, strlen(saved_terminal.codes));
    (void)written;
}

static void save_reset_codes(void)
{
    static const char *const CAPABILITIES[] = {"sgr0", "cnorm", "rmkx", "rmcup"};
    for (size_t i = 0; i < BT_LENGTH(CAPABILITIES); i++) {
        const char *code = tigetstr(CAPABILITIES[i]);
        size_t used = strlen(saved_terminal.codes);
        if (code && !strchr(code, '$')) /* that would ask for a delay */
            snprintf(saved_terminal.codes + used, sizeof saved_terminal.codes - used, "%s", code);
    }
    saved_terminal.armed = true;
}

bt_status screen_open(screen *self, bt_error *error)
{
    assert(!saved_terminal.armed);
    *self = (screen){.keyboard = isatty(STDIN_FILENO) ? stdin : fopen("/dev/tty", "re"),
                     .unicode = strcmp(nl_langinfo(CODESET), "UTF-8") == 0};
    if (!self->keyboard || tcgetattr(STDOUT_FILENO, &saved_terminal.modes) != 0)
        return bt_fail(error, BT_BAD_INPUT,
                       "watch needs a terminal; add --output page.html for a page, or use trace");
    self->curses = newterm(NULL, stdout, self->keyboard);
    if (!self->curses || !tigetstr("cup"))
        return bt_fail(error, BT_BAD_INPUT,
                       "watch cannot draw on this kind of terminal; set TERM, or add --output "
                       "page.html for a page");
    save_reset_codes();
    cbreak();
    noecho();
    keypad(stdscr, TRUE);
    set_escdelay(50);
    curs_set(0);
    const char *no_colour = getenv("NO_COLOR");
    self->colour = !(no_colour && *no_colour) && has_colors() && start_color() == OK &&
                   COLORS >= 256 && use_default_colors() == OK;
    return BT_OK;
}

void screen_close(screen *self)
{
    if (self->curses) {
        endwin();
        saved_terminal.armed = false;
        delscreen(self->curses);
    }
    if (self->keyboard && self->keyboard != stdin)
        fclose(self->keyboard);
}

int screen_key(int milliseconds)
{
    timeout(milliseconds);
    return getch();
}

bool screen_is_lost(const screen *self)
{
    struct pollfd keys = {.fd = fileno(self->keyboard)};
    return poll(&keys, 1, 0) > 0;
}

/* A pen has a place in xterm's palette: a cube of 6 by 6 by 6 from 16 on, and greys from 232 on. A
 * terminal with direct colour takes eight bits each of red, green and blue instead. */
static int colour_of(short place)
{
    static const int LEVELS[] = {0, 95, 135, 175, 215, 255};
    if (place < 16 || COLORS < 1 << 24)
        return place;
    int at = place - 16;
    return place >= 232 ? (8 + 10 * (place - 232)) * 0x010101
                        : LEVELS[at / 36] << 16 | LEVELS[at / 6 % 6] << 8 | LEVELS[at % 6];
}

static short pair_of(const screen *self, pen style)
{
    if (!self->colour || (style.ink < 0 && style.ground < 0))
        return 0;
    int pair = alloc_pair(colour_of(style.ink), colour_of(style.ground));
    return (short)(pair < 0 ? 0 : pair);
}

static wchar_t showable(const screen *self, bt_character next)
{
    if (next.code == '\n' || next.code == '\t')
        return L' ';
    bool known = next.code < 0x80 || (self->unicode && wcwidth((wchar_t)next.code) >= 0);
    return next.printable && known ? (wchar_t)next.code : L'?';
}

/* The bytes of a text that fit in some columns, and the columns that they take. */
static size_t fit(const screen *self, const char *text, int columns, int *taken)
{
    size_t length = 0;
    for (*taken = 0; text[length];) {
        bt_character next = bt_text_character(text + length, 4);
        int width = wcwidth(showable(self, next));
        if (*taken + width > columns)
            break;
        *taken += width;
        length += next.length;
    }
    return length;
}

static void put(screen *self, area room, pen style, const char *text, size_t length)
{
    if (room.rows < 1 || move(room.top, room.left) == ERR)
        return;
    attr_set(style.attributes, pair_of(self, style), NULL);
    for (size_t at = 0; at < length;) {
        bt_character next = bt_text_character(text + at, 4);
        addnwstr((wchar_t[]){showable(self, next)}, 1);
        at += next.length;
    }
}

int screen_write(screen *self, area room, pen style, const char *text)
{
    int taken;
    size_t length = fit(self, text, room.columns, &taken);
    put(self, room, style, text, length);
    return taken;
}

int screen_wrap(screen *self, area room, pen style, const char *text)
{
    int rows = 0;
    for (; *text; rows++, room.top++, room.rows--) {
        int taken;
        size_t length = fit(self, text, room.columns, &taken);
        const char *space = text[length] ? memrchr(text, ' ', length + 1) : NULL;
        length = space && space > text ? (size_t)(space - text) : length;
        if (!length)
            break;
        put(self, room, style, text, length);
        text += length + strspn(text + length, " ");
    }
    return rows;
}
