/* Completions for three shells. They are one program: skip the options and their values to find the
 * verb and the subject, and then offer what the tables allow with those. */
#include "cli/manual/manual.h"

#include <string.h>

/* How a shell writes the parts that come from the tables. */
typedef struct dialect {
    const char *case_open, *case_or, *case_close, *arm_close;
    const char *list_open, *list_close; /* round the words to offer */
    const char *files;                  /* offers file names too */
    const char *quote;                  /* inside single quotes */
    const char *described;              /* between a word and its summary; NULL if it shows none */
} dialect;

typedef struct script {
    FILE *file;
    dialect says;
} script;

static void write_word(const script *out, const char *prefix, const char *word, const char *summary)
{
    fprintf(out->file, " '%s%s", prefix, word);
    if (out->says.described) {
        fputs(out->says.described, out->file);
        for (; *summary; summary++)
            fputs(*summary == '\'' ? out->says.quote : (char[]){*summary, '\0'}, out->file);
    }
    fputc('\'', out->file);
}

static void open_arm(const script *out, const char *first, const char *second)
{
    const char *quote = strchr(second, '*') && *out->says.case_or == '|' ? "" : "'";
    fprintf(out->file, "    %s'%s'%s%s%s%s%s", out->says.case_open, first, quote, second, quote,
            out->says.case_close, out->says.list_open);
}

static void close_arm(const script *out, bool files)
{
    fprintf(out->file, "%s%s%s\n", out->says.list_close, files ? out->says.files : "",
            out->says.arm_close);
}

static void write_valued_options(const script *out)
{
    const char *joint = out->says.case_open;
    for (const option *entry = OPTIONS; entry < OPTIONS + OPTION_COUNT; entry++)
        if (entry->value) {
            fprintf(out->file, "%s'--%s'", joint, entry->name);
            joint = out->says.case_or;
        }
    fputs(out->says.case_close, out->file);
}

static void write_value_arms(const script *out)
{
    for (const option *entry = OPTIONS; entry < OPTIONS + OPTION_COUNT; entry++) {
        bool files = entry->value && strcmp(entry->value, "FILE") == 0;
        if (!files && !entry->words)
            continue;
        open_arm(out, "value --", entry->name);
        fprintf(out->file, " %s", files ? "" : entry->words);
        close_arm(out, files);
    }
}

static void write_options_arm(const script *out, const char *first, const char *second,
                              option_set options)
{
    open_arm(out, first, second);
    for (option_id id = 0; id < OPTION_COUNT; id++)
        if ((options | WITH(HELP)) >> id & 1)
            write_word(out, "--", OPTIONS[id].name, OPTIONS[id].summary);
    close_arm(out, false);
}

/* A subject that is not yet known may take any of the verb's options. */
static void write_option_arms(const script *out, const verb *action)
{
    char first[32], pattern[16];
    snprintf(first, sizeof first, "option %s ", action->name);
    for (const command_subject *const *entry = SUBJECTS; *entry; entry++) {
        const char *extension = strchr((*entry)->name, '.');
        snprintf(pattern, sizeof pattern, "%s%s", extension ? "*" : "",
                 extension ? extension : (*entry)->name);
        if (verb_applies(action, *entry))
            write_options_arm(out, first, pattern, verb_options(action, *entry));
    }
    write_options_arm(out, first, "*", action->on[PROBLEM].options | action->on[GAME].options);
}

static void write_word_arms(const script *out, const verb *action)
{
    char first[32];
    bool files = action->files;
    snprintf(first, sizeof first, "word %s ", action->name);
    open_arm(out, first, "");
    for (const command_subject *const *entry = SUBJECTS; *entry; entry++)
        if (verb_applies(action, *entry) && (*entry)->kind == EITHER)
            files = true;
        else if (verb_applies(action, *entry))
            write_word(out, "", (*entry)->name, (*entry)->summary);
    close_arm(out, files);
}

static void write_verbs_arm(const script *out, const char *first)
{
    open_arm(out, first, "");
    for (const verb *action = VERBS; action->name; action++)
        write_word(out, "", action->name, action->on[!action->on[PROBLEM].perform].summary);
    close_arm(out, false);
}

/* The arms of a switch on "value OPTION", "option VERB SUBJECT" or "word VERB SUBJECT". */
static void write_arms(const script *out)
{
    write_value_arms(out);
    write_options_arm(out, "option  ", "", WITH(VERSION));
    write_verbs_arm(out, "word  ");
    write_verbs_arm(out, "word help ");
    for (const verb *action = VERBS; action->name; action++) {
        write_option_arms(out, action);
        write_word_arms(out, action);
    }
    open_arm(out, "word ", "*");
    close_arm(out, true);
}

/* For bash and zsh: from the words before the cursor in `typed`, sets `offers` and `files`. */
static void write_posix_choice(const script *out)
{
    fputs("    local word verb='' subject='' wanting='' kind=word files=''\n"
          "    local -a offers\n"
          "    for word in \"${typed[@]}\"; do\n"
          "        [ \"$word\" != = ] || continue\n"
          "        if [ -n \"$wanting\" ]; then wanting=; continue; fi\n"
          "        case $word in\n"
          "        ",
          out->file);
    write_valued_options(out);
    fputs("wanting=$word ;;\n"
          "        --?*) ;;\n"
          "        *) if [ -z \"$verb\" ]; then verb=$word; else subject=${subject:-$word}; fi ;;\n"
          "        esac\n"
          "    done\n"
          "    case $current in -*) kind=option ;; esac\n"
          "    word=\"$kind $verb $subject\"\n"
          "    [ -z \"$wanting\" ] || word=\"value $wanting\"\n"
          "    case $word in\n",
          out->file);
    write_arms(out);
    fputs("    esac\n", out->file);
}

void manual_write_bash(FILE *file)
{
    script out = {file,
                  {.case_open = "",
                   .case_or = "|",
                   .case_close = ") ",
                   .arm_close = " ;;",
                   .list_open = "offers=(",
                   .list_close = " )",
                   .files = " files=1",
                   .quote = "'\\''",
                   .described = NULL}};
    fputs("# Completion of backtrack for bash.\n"
          "_backtrack() {\n"
          "    local current=${COMP_WORDS[COMP_CWORD]#=} "
          "typed=(\"${COMP_WORDS[@]:1:COMP_CWORD-1}\")\n",
          file);
    write_posix_choice(&out);
    fputs("    COMPREPLY=()\n"
          "    for word in \"${offers[@]}\"; do\n"
          "        [[ $word != \"$current\"* ]] || COMPREPLY+=(\"$word\")\n"
          "    done\n"
          "    [ -n \"$files\" ] || return 0\n"
          "    compopt -o filenames 2>/dev/null\n"
          "    while IFS= read -r word; do COMPREPLY+=(\"$word\"); done < <(compgen -f -- "
          "\"$current\")\n"
          "}\n"
          "complete -F _backtrack backtrack backtrack-mpi\n",
          file);
}

void manual_write_zsh(FILE *file)
{
    script out = {file,
                  {.case_open = "",
                   .case_or = "|",
                   .case_close = ") ",
                   .arm_close = " ;;",
                   .list_open = "offers=(",
                   .list_close = " )",
                   .files = " files=1",
                   .quote = "'\\''",
                   .described = ":"}};
    fputs("#compdef backtrack backtrack-mpi\n"
          "_backtrack_offer() {\n"
          "    local -a typed=(\"${(@)words[2,CURRENT-1]}\")\n"
          "    compset -P 1 '--*=' && typed+=(\"${IPREFIX%=}\")\n"
          "    local current=$PREFIX result=1\n",
          file);
    write_posix_choice(&out);
    fputs("    _describe backtrack offers && result=0\n"
          "    [ -n \"$files\" ] && _files && result=0\n"
          "    return result\n"
          "}\n"
          "_backtrack_offer \"$@\"\n",
          file);
}

void manual_write_fish(FILE *file)
{
    script out = {file,
                  {.case_open = "case ",
                   .case_or = " ",
                   .case_close = "; ",
                   .arm_close = "",
                   .list_open = "string join -- \\n",
                   .list_close = "",
                   .files = "; __fish_complete_path $current",
                   .quote = "\\'",
                   .described = "\t"}};
    fputs("# Completion of backtrack for fish.\n"
          "function __backtrack_offer\n"
          "    set -l current (commandline -ct)\n"
          "    set -l found; set -l wanting; set -l kind word\n"
          "    for word in (commandline -opc)[2..-1]\n"
          "        if test -n \"$wanting\"; set wanting; continue; end\n"
          "        switch $word\n"
          "        ",
          file);
    write_valued_options(&out);
    fputs("set wanting $word\n"
          "        case '--*'\n"
          "        case '*'; set -a found $word\n"
          "        end\n"
          "    end\n"
          "    string match -q -- '-*' $current; and set kind option\n"
          "    set -l key \"$kind $found[1] $found[2]\"\n"
          "    test -n \"$wanting\"; and set key \"value $wanting\"\n"
          "    switch $key\n",
          file);
    write_arms(&out);
    fputs("    end\n"
          "end\n"
          "complete -c backtrack -f -a '(__backtrack_offer)'\n"
          "complete -c backtrack-mpi -w backtrack\n",
          file);
}
