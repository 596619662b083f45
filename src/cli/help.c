/* Help, made from the tables of verbs, subjects and options. */
#include "cli/verbs.h"

static void write_options(output *out, unsigned wanted)
{
    output_print(out, "\nOptions:\n");
    for (option_id id = 0; id < OPTION_COUNT; id++) {
        char usage[40];
        const option *entry = &OPTIONS[id];
        snprintf(usage, sizeof usage, "--%s %s", entry->name, entry->value ? entry->value : "");
        if (wanted >> id & 1)
            output_print(out, "  %-21s %s\n", usage, entry->summary);
    }
}

static void write_subjects(output *out)
{
    output_print(out, "\nSubjects:\n");
    for (const subject *const *entry = SUBJECTS; *entry; entry++)
        output_print(out, "  %s %s\n      %s\n", (*entry)->name, (*entry)->arguments,
                     (*entry)->summary);
}

static void write_verb(output *out, const verb *topic)
{
    bool has_subject = topic->needs != NEEDS_NOTHING;
    output_print(out, "Usage: backtrack %s %s[OPTION...]\n\nPrints %s.\n", topic->name,
                 has_subject ? "SUBJECT [ARGUMENT...] " : "", topic->summary);
    if (has_subject)
        write_subjects(out);
    write_options(out, topic->options);
    output_print(out, "\nExample:\n  backtrack %s\n", topic->example);
}

static void write_overview(output *out)
{
    output_print(out, "Usage: backtrack VERB SUBJECT [ARGUMENT...] [OPTION...]\n\nVerbs:\n");
    for (const verb *entry = VERBS; entry->name; entry++)
        output_print(out, "  %-7s %s\n", entry->name, entry->summary);
    write_subjects(out);
    write_options(out, ~0U);
    output_print(out, "\nExamples:\n");
    for (const verb *entry = VERBS; entry->name; entry++)
        output_print(out, "  backtrack %s\n", entry->example);
    output_print(out,
                 "\nExit status: 0 answered; 1 no solution, or a fault found; 2 bad usage, bad "
                 "input or a\nfailed write; 3 a budget ran out.\n");
}

void help_write(output *out, const verb *topic)
{
    if (topic)
        write_verb(out, topic);
    else
        write_overview(out);
}
