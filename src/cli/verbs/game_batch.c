/* Solves each position in a file, for --positions. A file that can be read twice is checked to its
 * end before any position is solved. A pipe is answered a line at a time, so another program can
 * hold a conversation with the solver. */
#include "cli/verbs/game_batch.h"

#include "base/machine.h"
#include "base/text.h"
#include "cli/input.h"

#include <assert.h>
#include <errno.h>
#include <string.h>

typedef struct batch {
    command_context *command;
    bt_solver *solver;
    solved_position *solved;
    bt_word *position;
    input source;
    uint64_t done, total; /* the total is 0 for a pipe */
    bool has_warned;
    char joined[BT_TEXT_SIZE];
} batch;

/* A cell of CSV, without the ' that keeps one from being a formula. */
static char *unquote(char *cell)
{
    char *from = cell + 1, *to = cell;
    from += *from == '\'' && from[1] && strchr("=+-@", from[1]);
    for (; *from && !strchr(" \t\v\f", *from) && (*from != '"' || *++from == '"'); from++)
        *to++ = *from;
    *to = '\0';
    return cell;
}

/* The word may be quoted, or be the first cell of a spreadsheet's row. A comma ends it only where
 * the position itself has none, or after a quote. */
static char *first_word(char *line)
{
    char *word = line + strspn(line, " \t\v\f");
    if (*word == '"')
        return unquote(word);
    bool quoted = *word == '\'';
    word += quoted;
    word[strcspn(word, " \t\v\f;\"'")] = '\0';
    char *slash = strrchr(word, '/'), *comma = strchr(slash ? slash : word, ',');
    if (comma && !quoted)
        *comma = '\0';
    return word;
}

/* A spreadsheet's #REF! or #N/A stands where a position should be, and is no comment. */
static bool is_skipped(const char *line)
{
    line += strspn(line, " \t\v\f");
    if (*line == '#')
        return strcspn(line, "!?/") >= strcspn(line, " ");
    return !line[strspn(line, " \t\v\f,;\"")];
}

static bt_status solve_one(batch *self, const char *typed, bt_error *error)
{
    command_context *command = self->command;
    char word[BT_TEXT_SIZE];
    snprintf(word, sizeof word, "%s", typed);
    bt_text_make_printable(word);
    if (self->total)
        command->share = (double)self->done / (double)self->total;
    BT_TRY(solve_position(self->solved, self->solver, command->run, error));
    if (command->options->given & WITH(SHOW)) {
        output_print(&command->out, "%s%s\n", self->done ? "\n" : "", word);
        draw_answer(&command->out, self->solved);
    } else {
        write_position_line(&command->out, word, self->solved);
    }
    context_report(command, !self->total);
    return bt_game_fault(command->instance, error);
}

/* Two digits may be a position and its score, so they get only a warning. */
static bt_status check_separated_moves(batch *self, const char *line, bt_error *error)
{
    static const char SEPARATORS[] = " \t,;\"'->.";
    char moves[64];
    size_t count = 0;
    for (line += strspn(line, " \t\"'");
         count < sizeof moves && *line >= '0' && *line <= '9' && strchr(SEPARATORS, line[1]);
         line += strspn(line, SEPARATORS))
        moves[count++] = *line++;
    bt_status status = bt_fail(error, BT_BAD_INPUT,
                               "these look like moves with separators between them, but only the "
                               "first word is the position; write %.*s",
                               (int)count, moves);
    if (count == 2 && !self->has_warned)
        output_remark("warning: %s: %s", self->source.name, error->message);
    self->has_warned |= count == 2;
    return count > 2 ? status : BT_OK;
}

/* Joins the squares of a board, or a board and its turn, that stand in cells of their own. */
static bool join_board(batch *self, const char *line)
{
    static const char SEPARATORS[] = " \t,;\"'";
    char *end = self->joined;
    size_t cells = 0, first_length = 0;
    for (size_t length; *(line += strspn(line, SEPARATORS)); line += length, cells++) {
        length = strcspn(line, SEPARATORS);
        first_length = cells ? first_length : length;
        bool belongs = !cells ? strchr("xXoO._-b", *line) && (length < 3 || line[length - 2] != '/')
                       : first_length > 1 ? cells == 1 && length == 1 && strchr("xXoO", *line)
                                          : length == 1 && strchr("xXoO._-b", *line);
        if (!belongs || end + length + 2 > self->joined + sizeof self->joined)
            break;
        end += sprintf(end, "%s%.*s",
                       !cells             ? ""
                       : first_length > 1 ? "/"
                                          : ",",
                       (int)length, line);
    }
    return cells > 1;
}

/* A position of a user's game may hold anything but white space, so the first word is tried as it
 * stands before it is taken for a cell. `*word` is NULL for a line that is to be skipped. */
static bt_status read_position(batch *self, char *text, const char **word, bt_error *error)
{
    const bt_game *game = self->command->instance;
    const command_subject *kind = self->command->subject;
    if (kind->positions_are_boards)
        bt_text_simplify(text);
    if (kind->positions_are_digits && kind->positions_are_digits(game))
        BT_TRY(check_separated_moves(self, text, error));
    if (kind->positions_are_boards && join_board(self, text))
        return position_parse(game, *word = self->joined, self->position, error);
    char *start = text + strspn(text, " \t\v\f"), *end = start + strcspn(start, " \t\v\f"),
         after = *end;
    *end = '\0';
    *word = start;
    if (*start != '"' && end < start + BT_TEXT_SIZE &&
        position_parse(game, start, self->position, NULL) == BT_OK)
        return BT_OK;
    *end = after;
    bt_text_simplify(text);
    *word = is_skipped(text) ? NULL : first_word(text);
    if (!*word)
        return BT_OK;
    if (!**word)
        return bt_fail(error, BT_BAD_INPUT, "the first cell is empty; write - for the start");
    if (strlen(*word) >= BT_TEXT_SIZE)
        return bt_fail(error, BT_BAD_INPUT, "this is too long to be a position");
    return position_parse(game, *word, self->position, error);
}

static bt_status read_lines(batch *self, bt_text *text, bool solving, bt_error *error)
{
    for (self->done = 0;;) {
        BT_TRY(bt_text_next(text, error));
        const char *word = NULL;
        bt_error reason;
        bt_status status =
            is_skipped(text->line) ? BT_OK : read_position(self, text->line, &word, &reason);
        if (status == BT_OK && !word)
            continue;
        BT_TRY(bt_game_fault(self->command->instance, error));
        if (status != BT_OK)
            return bt_text_fail(text, text->number, error, "%s%s", reason.message,
                                self->done ? "" : " (start a title with #)");
        if (solving)
            BT_TRY(solve_one(self, word, error));
        self->done++;
    }
}

static bt_status read_file(batch *self, bool solving, bt_error *error)
{
    bt_text text = bt_text_open(self->source.file, self->source.name);
    bt_status status = read_lines(self, &text, solving, error);
    if (status == BT_END && !self->done)
        status = bt_text_fail(&text, 1, error, "there is no position here; write one on each line");
    bt_text_close(&text);
    return status == BT_END ? BT_OK : status;
}

static bt_status check_and_solve(batch *self, bt_error *error)
{
    long start = ftell(self->source.file);
    if (start >= 0) {
        BT_TRY(read_file(self, false, error));
        self->total = self->done;
        if (fseek(self->source.file, start, SEEK_SET) != 0)
            return bt_fail(error, BT_SYSTEM_ERROR, "cannot read %s again: %s", self->source.name,
                           strerror(errno));
    }
    if (self->total > 1)
        self->command->started = bt_machine_seconds();
    return read_file(self, true, error);
}

bt_status batch_solve(command_context *command, bt_solver *solver, solved_position *solved,
                      bt_word *position, bt_error *error)
{
    assert(command->options->values[OPTION_POSITIONS]);
    batch self = {.command = command, .solver = solver, .solved = solved};
    self.position = position;
    BT_TRY(input_open(&self.source, command->options->values[OPTION_POSITIONS], command->run, "",
                      error));
    return input_close(&self.source, check_and_solve(&self, error), error);
}
