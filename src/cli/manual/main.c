/* A program of the build, which writes the man page and the completions into the current folder,
 * under the names that they are installed by. */
#include "cli/manual/manual.h"

#include "base/array.h"

static const struct {
    const char *name;
    void (*write)(FILE *file);
} FILES[] = {
    {"backtrack.1", manual_write_man},
    {"backtrack", manual_write_bash},
    {"_backtrack", manual_write_zsh},
    {"backtrack.fish", manual_write_fish},
};

int main(void)
{
    for (size_t i = 0; i < BT_LENGTH(FILES); i++) {
        FILE *file = fopen(FILES[i].name, "we");
        if (file)
            FILES[i].write(file);
        if (!file || ferror(file) || fclose(file) != 0) {
            perror(FILES[i].name);
            return 1;
        }
    }
    return 0;
}
