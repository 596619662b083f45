/* Rules in C run in the command's own process. After a crash its memory cannot be trusted, so
 * nothing more is stored: a ledger keeps the units that it had, and the next run goes on from them.
 * All of this is safe in a signal handler. */
#include "cli/crash.h"

#include "base/array.h"
#include "base/character.h"
#include "cli/output.h"
#include "cli/signals.h"
#include "run/thread.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_SHOWN_CHOICES = 100 };

static const struct {
    int number;
    const char *cause;
} CRASHES[] = {
    {SIGSEGV, "a segmentation fault, as from a bad index, a bad pointer or endless recursion"},
    {SIGBUS, "a bus error"},
    {SIGFPE, "an arithmetic fault, such as a division by zero"},
    {SIGILL, "an illegal instruction, as from undefined behaviour"},
    {SIGTRAP, "a trap, as from undefined behaviour"},
    {SIGABRT, "an abort, as from a failed assertion"},
};

static const char SHARED_WRITE[] =
    "a write to a global variable, or to memory that start allocated. All threads share those, so "
    "only start may change them; keep whatever else changes in the state itself";

static char watched_file[512];
static bt_user_rules *const *_Atomic watched_rules;
static const bt_choices *_Atomic followed;
static atomic_bool exit_is_crash;

typedef struct report {
    char text[4096];
    size_t length;
} report;

static void add(report *self, const char *text)
{
    size_t length = bt_min(strlen(text), sizeof self->text - 2 - self->length);
    memcpy(self->text + self->length, text, length);
    self->text[self->length += length] = 0;
}

static void add_path(report *self, const bt_choices *path)
{
    add(self, path->length ? ". It came after the choices numbered" : ". It came at the start");
    for (size_t i = 0; i < bt_min(path->length, MOST_SHOWN_CHOICES); i++) {
        char digits[24];
        uint64_t size = (uint64_t)path->items[i];
        *output_digits(digits, path->items[i] < 0 ? 0 - size : size) = 0;
        add(self, path->items[i] < 0 ? " -" : " ");
        add(self, digits);
    }
    add(self, path->length > MOST_SHOWN_CHOICES ? " ..." : "");
}

/* Only the first thread to crash gets to tell of it. */
static __attribute__((noreturn)) void end_with(const char *opening, const char *cause)
{
    static atomic_flag told = ATOMIC_FLAG_INIT;
    static report message;
    const bt_choices *path = followed;
    while (atomic_flag_test_and_set(&told))
        pause();
    add(&message, "backtrack: ");
    add(&message, watched_file);
    add(&message, opening);
    add(&message, cause);
    if (path)
        add_path(&message, path);
    memcpy(message.text + message.length, "\n", 2);
    signals_exit(path ? EXIT_REFUTED : EXIT_BAD_INPUT, message.text);
}

static void on_crash(int number, siginfo_t *about, void *context)
{
    (void)context;
    const bt_user_rules *rules = *watched_rules;
    size_t kind = 0;
    while (CRASHES[kind].number != number)
        kind++;
    bool is_write =
        number == SIGSEGV && rules && rules->is_shared && rules->is_shared(rules, about->si_addr);
    end_with(": the rules crashed: ", is_write ? SHARED_WRITE : CRASHES[kind].cause);
}

static void on_exit_call(void)
{
    if (exit_is_crash)
        end_with(": the rules called exit, ",
                 "so there is no answer; bt_refuse ends with a message");
}

void crash_watch(const char *file, bt_user_rules *const *rules, bool forbids_exit)
{
    static bt_signal_stack of_main_thread;
    struct sigaction action = {.sa_sigaction = on_crash, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    if (!file && !watched_rules)
        return;
    if (file) {
        snprintf(watched_file, sizeof watched_file, "%s", file);
        bt_text_make_printable(watched_file);
        bt_signal_stack_open(&of_main_thread);
        watched_rules = rules;
    } else {
        action = (struct sigaction){.sa_handler = SIG_DFL};
    }
    for (size_t i = 0; i < BT_LENGTH(CRASHES); i++)
        sigaction(CRASHES[i].number, &action, NULL);
    watched_rules = rules;
    exit_is_crash = forbids_exit && atexit(on_exit_call) == 0;
}

void crash_follow(const bt_choices *path)
{
    followed = path;
}

void crash_refuse(const char *message)
{
    bt_error plain;
    snprintf(plain.message, sizeof plain.message, "%s", message);
    bt_text_make_printable(plain.message);
    end_with(": ", plain.message);
}
