/* Help, made from the tables of verbs, subjects and options. */
#include "cli/help.h"

static void write_options(output *out, option_set wanted)
{
    for (option_id id = 0; id < OPTION_COUNT; id++) {
        char form[40];
        const option *entry = &OPTIONS[id];
        snprintf(form, sizeof form, "--%s %s", entry->name, entry->value ? entry->value : "");
        if (wanted >> id & 1)
            output_print(out, "  %-21s %s\n", form, entry->summary);
    }
}

static const char *const KINDS[] = {"problem", "game"};

static void write_subjects(output *out, subject_kind kind, const verb *topic)
{
    for (const command_subject *const *entry = SUBJECTS; *entry; entry++)
        if (topic ? verb_applies(topic, *entry) &&
                        ((*entry)->kind == kind || (*entry)->kind == EITHER)
                  : (*entry)->kind == kind)
            output_print(out, "  %s %s\n      %s\n", (*entry)->name, (*entry)->arguments,
                         (*entry)->summary);
}

static void write_verb(output *out, const verb *topic)
{
    bool has_subject = topic->needs != NEEDS_NOTHING;
    output_print(out, "Usage: backtrack %s %s%s[OPTION...]\n", topic->name,
                 has_subject    ? "SUBJECT [ARGUMENT...]"
                 : topic->files ? topic->files
                                : "",
                 has_subject || topic->files ? " " : "");
    for (subject_kind kind = PROBLEM; kind <= GAME; kind++) {
        const verb_variant *use = &topic->on[kind];
        if (!use->perform)
            continue;
        if (has_subject) {
            output_print(out, "\nOn a %s: %s.\n", KINDS[kind], use->summary);
            write_subjects(out, kind, topic);
        } else {
            output_print(out, "\nPrints %s.\n", use->summary);
        }
        output_print(out, "Options:\n");
        write_options(out, use->options);
        output_print(out, "Example:\n  backtrack %s\n", use->example);
    }
}

static void write_overview(output *out)
{
    output_print(out, "Usage: backtrack VERB SUBJECT [ARGUMENT...] [OPTION...]\n");
    for (subject_kind kind = PROBLEM; kind <= GAME; kind++) {
        output_print(out, "\nVerbs on a %s:\n", KINDS[kind]);
        for (const verb *entry = VERBS; entry->name; entry++)
            if (entry->needs != NEEDS_NOTHING && entry->on[kind].perform)
                output_print(out, "  %-8s %s\n", entry->name, entry->on[kind].summary);
        output_print(out, "The %ss:\n", KINDS[kind]);
        write_subjects(out, kind, NULL);
    }
    output_print(out, "\nEither:\n");
    write_subjects(out, EITHER, NULL);
    output_print(out, "\nWithout a subject:\n");
    for (const verb *entry = VERBS; entry->name; entry++)
        if (entry->needs == NEEDS_NOTHING)
            output_print(out, "  %-8s %s\n", entry->name, entry->on->summary);
    output_print(out, "\nOptions:\n");
    write_options(out, ~(option_set)0);
    output_print(out, "\nExamples:\n");
    for (const verb *entry = VERBS; entry->name; entry++)
        for (subject_kind kind = PROBLEM; kind <= GAME; kind++)
            if (entry->on[kind].perform)
                output_print(out, "  backtrack %s\n", entry->on[kind].example);
    output_print(out, "\nExit status:\n");
    for (int status = 0; status < EXIT_STATUSES; status++)
        output_print(out, "  %d  %s\n", status, EXIT_MEANINGS[status]);
}

void help_write(output *out, const verb *topic)
{
    if (topic)
        write_verb(out, topic);
    else
        write_overview(out);
}
