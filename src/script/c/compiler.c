/* Finds the compiler, digests all that decides what it makes of a text, and runs it. */
#include "script/c/compiler.h"

#include "base/array.h"
#include "base/digest.h"
#include "base/machine.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* Joining the stores to neighbouring fields of a state would delay the loads that follow. The
 * second line makes arithmetic the same on every machine of a cluster. */
static const char OWN_FLAGS[] =
    "-std=gnu11 -O3 -fPIC -fvisibility=hidden -fno-plt -fno-tree-slp-vectorize "
    "-ffp-contract=off -fsigned-char "
    "-fno-builtin-y0 -fno-builtin-y1 -Wall -Wno-unused-function "
    "-Werror=implicit-function-declaration -Werror=int-conversion "
    "-Werror=incompatible-pointer-types -Werror=return-type"
#ifdef __x86_64__
    " -march=native -fstack-clash-protection"
#endif
    ;

static const char *const HEADER_VARIABLES[] = {"CPATH", "C_INCLUDE_PATH", "BACKTRACK_CFLAGS"};
static const char *const OTHER_VARIABLES[] = {"PATH", "LIBRARY_PATH", "COMPILER_PATH",
                                              "GCC_EXEC_PREFIX", "LD_RUN_PATH"};

static const char *variable(const char *name)
{
    const char *value = getenv(name);
    return value ? value + strspn(value, " \t\n") : "";
}

static bt_status add_words(buffer *words, const char *text, bt_error *error)
{
    for (size_t length; *(text += strspn(text, " \t\n")); text += length) {
        length = strcspn(text, " \t\n");
        BT_TRY(buffer_add_word(words, error, "%.*s", (int)length, text));
    }
    return BT_OK;
}

/* Opening it makes a network file system look again. */
int64_t compiler_stamp_file(bt_fingerprint *print, const char *name)
{
    struct stat about = {0};
    int file = open(name, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file < 0 ? stat(name, &about) : fstat(file, &about))
        about = (struct stat){0};
    if (file >= 0)
        close(file);
    int64_t marks[] = {(int64_t)about.st_ino, about.st_size,        about.st_mtim.tv_sec,
                       about.st_mtim.tv_nsec, about.st_ctim.tv_sec, about.st_ctim.tv_nsec};
    for (size_t i = 0; i < BT_LENGTH(marks); i++)
        bt_digest_word(print, (uint64_t)marks[i]);
    return about.st_ctim.tv_sec;
}

/* As execvp finds it. */
static void stamp_program(bt_fingerprint *print, const char *name)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s", name);
    for (const char *at = variable("PATH"); !strchr(name, '/') && *at; at += *at == ':') {
        int length = (int)strcspn(at, ":");
        snprintf(path, sizeof path, "%.*s%s%s", length, at, length ? "/" : "", name);
        if (access(path, X_OK) == 0)
            break;
        at += length;
    }
    compiler_stamp_file(print, path);
}

/* A flag may name an object file or a library. */
static void digest_words(compiler *self, const buffer *words, bool are_programs)
{
    bool defines = false;
    for (const char *word = NULL; (word = buffer_next_word(words, word));) {
        bt_digest_text(&self->identity, word);
        bool starts = strncmp(word, "-D", 2) == 0 || strncmp(word, "-U", 2) == 0;
        if (starts || defines)
            bt_digest_text(&self->definitions, word);
        else if (*word != '-' && are_programs)
            stamp_program(&self->identity, word);
        else if (*word != '-')
            compiler_stamp_file(&self->identity, word);
        defines = starts && strlen(word) == 2;
    }
}

bt_status compiler_open(compiler *self, bt_error *error)
{
    const char *program = *variable("CC") ? variable("CC") : "cc";
    *self = (compiler){.has_other_folders = strstr(program, " -")};
    BT_TRY(add_words(&self->before, program, error));
    BT_TRY(add_words(&self->before, OWN_FLAGS, error));
    BT_TRY(add_words(&self->after, variable("BACKTRACK_CFLAGS"), error));
    digest_words(self, &self->before, true);
    digest_words(self, &self->after, false);
    for (size_t i = 0; i < BT_LENGTH(HEADER_VARIABLES); i++) {
        bt_digest_text(&self->identity, variable(HEADER_VARIABLES[i]));
        self->has_other_folders |= *variable(HEADER_VARIABLES[i]) != 0;
    }
    for (size_t i = 0; i < BT_LENGTH(OTHER_VARIABLES); i++)
        bt_digest_text(&self->identity, variable(OTHER_VARIABLES[i]));
    bt_digest_word(&self->identity, bt_machine_cpu_model());
    return BT_OK;
}

void compiler_close(compiler *self)
{
    free(self->before.bytes);
    free(self->after.bytes);
}

/* Returns an error number. Standard input and output belong to the rules and to the answer. */
static int spawn_and_wait(char **argv, int *outcome)
{
    posix_spawn_file_actions_t files;
    pid_t child;
    int failure = posix_spawn_file_actions_init(&files);
    if (failure)
        return failure;
    signal(SIGCHLD, SIG_DFL);
    if (!(failure =
              posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0)) &&
        !(failure = posix_spawn_file_actions_adddup2(&files, STDERR_FILENO, STDOUT_FILENO)))
        failure = posix_spawnp(&child, argv[0], &files, NULL, argv, environ);
    posix_spawn_file_actions_destroy(&files);
    while (!failure && waitpid(child, outcome, 0) < 0)
        failure = errno == EINTR ? 0 : errno;
    return failure;
}

bt_status compiler_run(const compiler *self, const buffer *words, const char *file, bt_error *error)
{
    const buffer parts[] = {self->before, *words, self->after};
    char **argv = calloc(self->before.length + words->length + self->after.length, sizeof *argv);
    size_t count = 0;
    int outcome = 0;
    if (!argv)
        return bt_fail_memory(error);
    argv[0] = self->before.bytes;
    for (size_t i = 0; i < BT_LENGTH(parts); i++)
        for (const char *word = NULL; (word = buffer_next_word(&parts[i], word));)
            argv[count++] = (char *)word;
    int failure = spawn_and_wait(argv, &outcome);
    free((void *)argv);
    if (failure)
        return bt_fail(
            error, BT_BAD_INPUT,
            "%s needs a C compiler, and '%s' cannot be run: %s; install GCC or Clang, or "
            "name one in the variable CC",
            file, self->before.bytes, strerror(failure));
    return outcome ? bt_fail(error, BT_BAD_INPUT, "%s does not compile", file) : BT_OK;
}
