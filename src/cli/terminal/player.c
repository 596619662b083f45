/* The search in the terminal: keys and the clock move through the history, and each step is
 * painted. Nothing here takes longer than a frame, so keys and signals are always heard. */
#include "cli/terminal/player.h"
#include "base/array.h"
#include "base/machine.h"
#include "cli/signals.h"
#include "cli/terminal/screen_step.h"

#include <assert.h>

enum { FRAME_MILLISECONDS = 40, ESCAPE = 27, CONTROL_L = 12, FIRST_SPEED = 1 };

/* Steps a second. */
static const int SPEEDS[] = {1, 2, 5, 10, 30, 100, 1000, 10000, 100000};

typedef enum motion { PAUSED, PLAYING, SEEKING, SEEKING_BACK, TO_THE_END } motion;

typedef struct player {
    const bt_view *shown;
    player_clock *set_clock;
    void *clock_context;
    screen surface;
    bt_history steps;
    motion motion;
    size_t speed;
    double due; /* when the next step is to be played */
    const char *notice;
} player;

static bool ends_a_seek(const bt_step *at)
{
    return at->kind == BT_STEP_SOLUTION || at->kind == BT_STEP_VALUE;
}

/* Pauses where there is no step to go to. */
static bt_status take_step(player *self, bool back, bt_error *error)
{
    bt_status status = (back ? bt_history_back : bt_history_forward)(&self->steps, error);
    if (status == BT_END || bt_history_now(&self->steps)->kind == BT_STEP_END)
        self->motion = PAUSED;
    if (status == BT_END && back && self->steps.shown)
        self->notice = "Earlier steps are forgotten; r starts again.";
    return status == BT_END ? BT_OK : status;
}

/* Moves for one frame at most. */
static bt_status move_on(player *self, bt_error *error)
{
    assert(self->speed < BT_LENGTH(SPEEDS));
    double now = bt_machine_seconds(), until = now + FRAME_MILLISECONDS / 1000.0;
    self->due = self->due < now - 0.5 ? now : self->due;
    while (self->motion != PAUSED && (self->motion != PLAYING || self->due <= now)) {
        BT_TRY(take_step(self, self->motion == SEEKING_BACK, error));
        self->due += self->motion == PLAYING ? 1.0 / SPEEDS[self->speed] : 0;
        if ((self->motion == SEEKING || self->motion == SEEKING_BACK) &&
            ends_a_seek(bt_history_now(&self->steps)))
            self->motion = PAUSED;
        if (self->steps.shown % 64 == 0 && bt_machine_seconds() > until)
            break;
    }
    return BT_OK;
}

static bt_status restart(player *self, bt_error *error)
{
    bt_history_close(&self->steps);
    return bt_history_open(&self->steps, self->shown, error);
}

static motion motion_after(motion now, int key)
{
    switch (key) {
    case ' ':
        return now == PAUSED ? PLAYING : PAUSED;
    case 'n':
        return SEEKING;
    case 'p':
        return SEEKING_BACK;
    case 'e':
    case KEY_END:
        return TO_THE_END;
    default:
        return now;
    }
}

static bt_status handle_key(player *self, int key, bt_error *error)
{
    bool forward = key == KEY_RIGHT || key == KEY_NPAGE || key == '\n' || key == 's' || key == 'l';
    bool back =
        key == KEY_LEFT || key == KEY_PPAGE || key == KEY_BACKSPACE || key == 'b' || key == 'h';
    bool again = key == KEY_HOME || key == 'r';
    self->notice = "";
    self->due = bt_machine_seconds();
    self->motion = forward || back || again ? PAUSED : motion_after(self->motion, key);
    if (key == '+' || key == '=' || key == KEY_UP)
        self->speed = bt_min(self->speed + 1, BT_LENGTH(SPEEDS) - 1);
    if (key == '-' || key == KEY_DOWN)
        self->speed -= self->speed > 0;
    if (key == CONTROL_L)
        clearok(curscr, TRUE);
    if (forward || back)
        return take_step(self, back, error);
    return again ? restart(self, error) : BT_OK;
}

static bt_status paint(player *self, bt_error *error)
{
    char state[64];
    bool over = bt_history_now(&self->steps)->kind == BT_STEP_END;
    snprintf(state, sizeof state, "%s, speed %d/s",
             over                      ? "finished"
             : self->motion == PAUSED  ? "paused"
             : self->motion == PLAYING ? "playing"
                                       : "searching",
             SPEEDS[self->speed]);
    return screen_step(&self->surface, &self->steps, state, self->notice, error);
}

/* The time limit is for each move that the person asks for, such as a run to the end. */
static int wait_for_key(player *self)
{
    self->set_clock(self->clock_context, false);
    int key = screen_key(FRAME_MILLISECONDS);
    self->set_clock(self->clock_context, true);
    self->steps.steps.progress.settings.deadline = bt_run_settings(self->shown->run).deadline;
    return key;
}

static bt_status play(player *self, bt_error *error)
{
    BT_TRY(paint(self, error));
    for (;;) {
        uint64_t shown = self->steps.shown;
        bool seeking = self->motion != PAUSED && self->motion != PLAYING;
        int key = seeking ? screen_key(0) : wait_for_key(self);
        BT_TRY(bt_progress_poll(&self->steps.steps.progress, error));
        if (key == 'q' || key == 'Q' || key == ESCAPE ||
            (key == ERR && screen_is_lost(&self->surface)))
            return BT_OK;
        if (key != ERR)
            BT_TRY(handle_key(self, key, error));
        BT_TRY(move_on(self, error));
        if (key != ERR || seeking || shown != self->steps.shown)
            BT_TRY(paint(self, error));
    }
}

bt_status player_run(const bt_view *shown, player_clock *set_clock, void *context, bt_error *error)
{
    signals_on_finish(screen_restore);
    player self = {.shown = shown,
                   .set_clock = set_clock,
                   .clock_context = context,
                   .speed = FIRST_SPEED,
                   .notice = ""};
    bt_status status = bt_history_open(&self.steps, shown, error);
    if (status == BT_OK)
        status = bt_replay_draw(&self.steps.stack, error);
    if (status == BT_OK)
        status = screen_open(&self.surface, error);
    if (status == BT_OK)
        status = play(&self, error);
    screen_close(&self.surface);
    bt_history_close(&self.steps);
    return status;
}
