/* The man page, in roff. */
#include "cli/manual/manual.h"

static const char OPENING[] =
    ".SH NAME\n"
    "backtrack \\- exhaustive search: queens, exact cover, games and your own rules\n"
    ".SH SYNOPSIS\n"
    ".B backtrack\n"
    ".I VERB SUBJECT\n"
    ".RI [ ARGUMENT ...]\n"
    ".RI [ OPTION ...]\n"
    ".br\n"
    ".B backtrack\n"
    ".I VERB\n"
    ".RI [ LEDGER ...]\n"
    ".RI [ OPTION ...]\n"
    ".SH DESCRIPTION\n"
    "Counts, lists and solves search problems on every core, plays two-player games perfectly,\n"
    "and shows each step of a search.\n"
    "Answers go to standard output, and all else to standard error.\n"
    "Options may stand anywhere, and all that follows\n"
    ".B \\-\\-\n"
    "is an argument.\n"
    "An option that does not apply is refused.\n"
    ".PP\n"
    ".B backtrack\\-mpi\n"
    "takes the same arguments, and shares a count between the ranks of an MPI job.\n";

static const char CLOSING[] =
    ".PP\n"
    "SIGINT and SIGTERM stop a run within a second, save its ledger, and end it by that signal.\n"
    "An unfinished count prints no number.\n"
    ".SH ENVIRONMENT\n"
    ".TP\n"
    ".B NO_COLOR\n"
    "Turns colour off.\n"
    ".TP\n"
    ".B BACKTRACK_VARIANT\n"
    "Names the variant of the kernels for GPUs, in place of the one that tuning finds.\n"
    ".SH SEE ALSO\n"
    "The manual, with the formats of files and the interface for scripts, is installed in\n"
    ".IR share/doc/backtrack .\n";

/* Text as it would be typed, so that it can be copied from the page. */
static void write_text(FILE *file, const char *before, const char *text, const char *after)
{
    fputs(before, file);
    for (; *text; text++)
        fputs(*text == '-'    ? "\\-"
              : *text == '\\' ? "\\e"
              : *text == '\'' ? "\\(aq"
                              : (char[]){*text, '\0'},
              file);
    fputs(after, file);
}

static void write_usage(FILE *file, const verb *action, subject_kind kind)
{
    const verb_variant *use = &action->on[kind];
    const char *opening = action->needs == NEEDS_NOTHING ? "Prints "
                          : kind == GAME                 ? "On a game: "
                                                         : "On a problem: ";
    write_text(file, opening, use->summary, ".\nIt takes");
    for (option_id id = 0; id < OPTION_COUNT; id++)
        if (use->options >> id & 1)
            write_text(file, "\n\\%\\fB\\-\\-", OPTIONS[id].name,
                       use->options >> id > 1 ? "\\fR," : "\\fR.\n");
    write_text(file, ".IP\n.EX\nbacktrack ", use->example, "\n.EE\n");
}

static void write_verb(FILE *file, const verb *action)
{
    write_text(file, ".TP\n\\fB", action->name, "\\fR");
    write_text(file, action->files ? " \\fI" : "\\fI", action->files ? action->files : "",
               "\\fR\n");
    for (subject_kind kind = PROBLEM; kind <= GAME; kind++)
        if (action->on[kind].perform) {
            fputs(kind == GAME && action->on[PROBLEM].perform ? ".IP\n" : "", file);
            write_usage(file, action, kind);
        }
}

void manual_write_man(FILE *file)
{
    static const char *const KINDS[] = {"A problem: ", "A game: ", "Either: "};
    fprintf(file, ".TH BACKTRACK 1 \"\" \"backtrack %s\"\n.ad l\n%s.SH VERBS\n", bt_version(),
            OPENING);
    for (const verb *action = VERBS; action->name; action++)
        write_verb(file, action);
    fputs(".SH SUBJECTS\n", file);
    for (const command_subject *const *entry = SUBJECTS; *entry; entry++) {
        write_text(file, ".TP\n\\fB", (*entry)->name, "\\fR");
        write_text(file, " \\fI", (*entry)->arguments, "\\fR\n");
        write_text(file, KINDS[(*entry)->kind], (*entry)->summary, "\n");
    }
    fputs(".SH OPTIONS\n", file);
    for (const option *entry = OPTIONS; entry < OPTIONS + OPTION_COUNT; entry++) {
        write_text(file, ".TP\n\\fB\\-\\-", entry->name, "\\fR");
        write_text(file, entry->value ? " \\fI" : "\\fI", entry->value ? entry->value : "",
                   "\\fR\n");
        write_text(file, "\\&", entry->summary, "\n");
    }
    fputs(".SH EXIT STATUS\n", file);
    for (int status = 0; status < EXIT_STATUSES; status++)
        fprintf(file, ".TP\n.B %d\n%s\n", status, EXIT_MEANINGS[status]);
    fputs(CLOSING, file);
}
