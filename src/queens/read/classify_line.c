/* Classifies a line of a board file as cells, a title, a statement or an ornament. A line is a
 * title only if it reads as words. One that could be a row, even with a slip in it, must reach
 * the forms, to be read or refused there. */
#include "queens/read/classify_line.h"

#include "base/array.h"

#include <string.h>

/* What people and programs write in place of a cell. */
static const char STAND_INS[] =
    " na n/a nan <na> #n/a undefined missing unknown empty blank free nothing undef \\n ";
static const char BLOCK_NAMES[] =
    " block blocks blocked forbidden excluded banned holes obstacles walls ";
static const char BOARD_NAMES[] =
    " solution board placement arrangement configuration answer case ";
static const char OTHER_CAPTIONS[] = " solutions boards placements arrangements queens puzzle "
                                     "result results total count found time elapsed seconds ";

typedef struct token_counts {
    const char *text; /* past its leading spaces */
    size_t words, squares, unknown_words;
    size_t numbers, largest;
    size_t lettered;  /* words that are no cells, and have a letter other than Q */
    size_t stand_ins; /* of those */
    size_t leading;   /* words before the first of those */
    size_t letters, cell_characters;
    bt_marks marks; /* of the words */
    bt_marks names; /* of the lettered ones */
    bool prose;     /* two letters in a row */
    bool names_blocks, captions, separated, has_digit;
    bool spaced; /* two words have only a space or a colon between them */
} token_counts;

static bool is_letter(char c)
{
    return ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c & 0x80;
}

static bool is_cell(char c)
{
    return (c >= '0' && c <= '9') || (c && strchr("Qq._-#", c));
}

static const char *skip(const char *text, const char *characters)
{
    return text + strspn(text, characters);
}

static bool is_spreadsheet_error(bt_token word)
{
    return *word.text == '#' && strchr("!?", word.text[word.length - 1]);
}

static void count_letters(token_counts *self, bt_token word)
{
    size_t before = self->letters;
    for (const char *at = word.text; at < word.text + word.length; at++) {
        bool letter = !is_cell(*at) && is_letter(*at);
        self->cell_characters += is_cell(*at);
        self->has_digit |= *at >= '0' && *at <= '9';
        self->letters += letter;
        self->prose |= letter && is_letter(at[1]);
    }
    if (self->letters == before)
        return;
    self->lettered++;
    self->names_blocks |= bt_token_is_among(word, BLOCK_NAMES);
    self->stand_ins += is_spreadsheet_error(word) || bt_token_is_among(word, STAND_INS) ||
                       bt_token_is_made_of(word, "XxOoQq._-#");
    self->captions |=
        bt_token_is_among(word, BOARD_NAMES) || bt_token_is_among(word, OTHER_CAPTIONS);
    bt_marks_add(&self->names, word.cell);
}

static token_counts count_tokens(const char *text)
{
    token_counts self = {.text = skip(text, " \t\v\f")};
    bt_token_kind last = BT_TOKEN_END;
    for (bt_token at = bt_token_first(text); at.kind != BT_TOKEN_END;
         last = at.kind, at = bt_token_next(at)) {
        self.spaced |=
            at.kind == BT_TOKEN_WORD && (last == BT_TOKEN_WORD || last == BT_TOKEN_EQUALS);
        self.separated |= at.kind == BT_TOKEN_SEPARATOR || at.kind == BT_TOKEN_TAB;
        if (at.kind != BT_TOKEN_WORD)
            continue;
        self.words++;
        self.squares += bt_cell_is_square(at.cell);
        self.unknown_words += at.cell <= BT_CELL_MARK;
        self.numbers += at.cell >= 0;
        self.largest = at.cell >= 0 ? bt_max(self.largest, (size_t)at.cell) : self.largest;
        bt_marks_add(&self.marks, at.cell);
        if (at.cell < BT_CELL_MINUS_ONE)
            count_letters(&self, at);
        else
            self.cell_characters += at.length;
        self.leading += !self.lettered;
    }
    return self;
}

/* --- The kinds of line --- */

static bool has_two_marks(const token_counts *self)
{
    bt_token word = bt_token_first(self->text);
    bt_marks marks = self->words == 1 ? (bt_marks){0} : self->marks;
    while (self->words == 1 && word.length && !marks.others)
        bt_marks_add(&marks, bt_token_take_character(&word));
    return bt_marks_single(&marks) >= 0 && !strpbrk(self->text, "=:") && marks.cells[0] < 2 &&
           marks.cells[1] < 2 && !strstr(self->text, "--|") && !strstr(self->text, "|--");
}

static bool is_border(const token_counts *self)
{
    const char *text = self->text;
    if (!*skip(text, "=*~ \t") || !*skip(text, "{};, \t"))
        return strpbrk(text, "=*~{}") != NULL;
    return !*skip(text, "+-=|: \t") &&
           (strchr(text, '+') || (strchr(text, '|') && strstr(text, "--")));
}

static bool is_comment(const token_counts *self)
{
    const char *text = self->text;
    if (*text == '#' && text[1] == ' ') /* unless it could be a row of a grid */
        return !self->words || self->stand_ins < self->lettered || strpbrk(text, "23456789");
    if (*text == '#')
        return self->prose && 2 * self->lettered >= self->words && self->stand_ins < self->lettered;
    return *text == '$' || *text == '%' || strncmp(text, "//", 2) == 0 ||
           strncmp(text, "/*", 2) == 0 || strncmp(text, "```", 3) == 0 ||
           (self->prose && text[strlen(text) - 1] == ':');
}

/* "a b c d", as above or below a chess diagram. */
static bool is_lettering(const token_counts *self)
{
    char letter = 'a';
    for (const char *at = self->text; *(at = skip(at, " \t,;|\"")); at++, letter++)
        if ((*at | 0x20) != letter)
            return false;
    return letter > 'c';
}

static bool is_statement(const token_counts *self)
{
    bt_token name = bt_token_first(self->text);
    return name.text == self->text &&
           (strncmp(name.text, "letting", name.length) == 0 && name.length == 7
                ? true
                : bt_token_is_among(name, " n init blocks diags numdiags ") &&
                      *bt_token_next_visible(name).text == '=');
}

static bool is_only_cells(const token_counts *self)
{
    return !self->lettered || self->squares == self->words ||
           bt_token_is_fen(bt_token_first(self->text));
}

static bool could_be_row(const token_counts *self)
{
    /* As in "4 x 4", or as R heads a column. */
    bool names_x =
        (self->words == 3 && strstr(self->text, " x ")) || strcmp(self->text, "\"x\"") == 0;
    bool fits =
        self->words >= 4 && self->largest <= self->words && !(self->separated && self->spaced);
    bool is_assignment = self->text[strlen(self->text) - 1] == ';' && strchr(self->text, '=');
    if (is_assignment ||
        (self->squares > 1 && 2 * self->squares >= self->words && !self->separated) ||
        (self->names_blocks && (self->squares || strpbrk(self->text, "[("))))
        return true;
    return self->words > 2 * self->lettered + 1 || self->leading > 1 ||
           (self->stand_ins == self->lettered && !names_x) ||
           (fits && (!self->names.counts[1] || (self->separated && self->numbers > 1)));
}

static bool is_title(const token_counts *self)
{
    if (*self->text == '"' &&
        strstr(self->text, "\":")) /* a JSON field, which must not go unread */
        return false;
    const char *text = skip(self->text, "\"'*= \t,;");
    if (is_only_cells(self) || could_be_row(self) || bt_token_first(text).kind == BT_TOKEN_OPEN)
        return false;
    bool named = is_letter(text[0]) && (is_letter(text[1]) || *skip(text + 1, " ") == '=');
    return (named && !(is_cell(text[0]) && is_cell(text[1]))) ||
           2 * self->letters >= self->cell_characters;
}

/* The first that fits decides. A line that none fits holds cells. */
static const struct {
    bool (*fits)(const token_counts *self);
    bt_line_kind kind;
} KINDS[] = {
    {has_two_marks, BT_LINE_CELLS},   {is_border, BT_LINE_ORNAMENT}, {is_comment, BT_LINE_ORNAMENT},
    {is_lettering, BT_LINE_ORNAMENT}, {is_statement, BT_LINE_PARAM}, {is_title, BT_LINE_TITLE},
};

/* --- Labels --- */

/* `1.`, `1)` or `[1]`, before cells that are not written that way themselves. */
static const char *after_ordinal(const char *text)
{
    bt_token first = bt_token_first(text),
             number = first.kind == BT_TOKEN_OPEN ? bt_token_next(first) : first;
    if (number.kind != BT_TOKEN_WORD || number.cell < 0)
        return NULL;
    bt_token last = number.text[number.length - 1] == '.' ? number : bt_token_next(number);
    bt_token next = bt_token_next_visible(last);
    if (last.kind == BT_TOKEN_CLOSE)
        return next.kind == BT_TOKEN_WORD || first.kind != BT_TOKEN_OPEN ? next.text : NULL;
    if (last.text != first.text || (next.kind != BT_TOKEN_WORD && next.kind != BT_TOKEN_OPEN))
        return NULL;
    bool are_marks = true; /* as in a row of a grid, which has its own way with labels */
    for (bt_token at = next; at.kind != BT_TOKEN_END; at = bt_token_next(at)) {
        if (at.cell >= 0 && memchr(at.text, '.', at.length))
            return NULL;
        are_marks &= at.kind != BT_TOKEN_OPEN &&
                     (at.kind != BT_TOKEN_WORD || (at.length == 1 && at.cell < 2));
    }
    if (are_marks)
        return NULL;
    return last.text + last.length + (last.text[last.length] == '\t');
}

/* After a label, one word is a board only if it can be nothing else, and two equal numbers are a
 * size. */
static bool is_labelled_board(const char *text, bool named)
{
    token_counts rest = count_tokens(text);
    bt_token word = bt_token_first(text);
    if (rest.words == 1)
        return (bt_token_is_fen(word) && strpbrk(text, "Qq")) || (named && rest.squares) ||
               (named && word.length >= 4 && rest.letters < 2);
    if (named && (rest.words > 2 || rest.marks.counts[1]))
        return !rest.unknown_words || could_be_row(&rest);
    return !rest.unknown_words &&
           (rest.words > 3 || rest.squares || (rest.words == 3 && rest.largest <= 3));
}

/* `c(2, 4, 1, 3)` or `queen(1,2)`. */
static bool is_term(bt_token name)
{
    bt_token open = bt_token_next(name), number = bt_token_next(open);
    return name.kind == BT_TOKEN_WORD && name.text[name.length] == '(' && number.cell >= 0 &&
           *bt_token_next(number).text == ',';
}

/* `board = [...`, `array([...` or `Solution: 2 4 1 3`. */
static const char *after_label(const char *text)
{
    const char *last = NULL;
    bool labelled = false, named = false;
    bt_token first = bt_token_first(text), second = bt_token_next(first);
    if (is_term(first))
        return second.text;
    if (bt_token_is_among(first, " row ") && second.cell >= 0 &&
        *bt_token_next(second).text == ':' && count_tokens(second.text).words == 2)
        return second.text;
    if (*text == '[' || strcasestr(text, "block") ||
        (*text == '{' && memchr(text, ',', strcspn(text, "["))))
        return NULL; /* the label changes the meaning, or follows other fields */
    for (bt_token at = bt_token_first(text); at.kind != BT_TOKEN_END; at = bt_token_next(at)) {
        labelled |= at.kind == BT_TOKEN_WORD;
        named |= at.cell <= BT_CELL_MARK &&
                 (bt_token_is_among(at, BOARD_NAMES) || bt_token_is_among(at, " queen "));
        if (bt_token_is_among(at, " array1d "))
            return strchr(at.text, '[');
        if (!labelled || (at.kind != BT_TOKEN_EQUALS && *at.text != '('))
            continue;
        bt_token next = bt_token_next_visible(at);
        if (*next.text == '[' || (*at.text == '=' && next.kind == BT_TOKEN_OPEN))
            return next.text;
        last = at.kind == BT_TOKEN_EQUALS ? at.text + 1 : last;
    }
    return last && *text != '{' && is_labelled_board(last, named) ? last : NULL;
}

static bt_line classify(const char *text)
{
    token_counts found = count_tokens(text);
    bt_token first = bt_token_first(text);
    bool is_caption = found.captions && (found.has_digit || found.numbers);
    if (bt_token_is_among(first, BOARD_NAMES))
        is_caption = (is_caption || found.words == 2) && !strpbrk(text, ":=");
    bt_line line = {.kind = BT_LINE_CELLS,
                    .is_caption = is_caption,
                    .cells = text,
                    .size = -1,
                    .names_blocks = found.names_blocks,
                    .heads_columns_first =
                        found.words == 2 && bt_token_is_among(first, " col column x ")};
    if (!*found.text)
        line.kind = strchr(text, '\t') ? BT_LINE_CELLS : BT_LINE_ORNAMENT;
    for (size_t i = BT_LENGTH(KINDS); i--;)
        line.kind = *found.text && KINDS[i].fits(&found) ? KINDS[i].kind : line.kind;
    if (line.kind == BT_LINE_ORNAMENT || line.kind == BT_LINE_PARAM)
        return line;
    const char *cells =
        strpbrk(text, "=:(") && !found.names_blocks ? after_label(found.text) : NULL;
    if (cells || (line.kind == BT_LINE_CELLS && (cells = after_ordinal(text))))
        line = (bt_line){.kind = *cells ? BT_LINE_CELLS : BT_LINE_ORNAMENT,
                         .is_caption = false,
                         .cells = cells,
                         .size = -1};
    return line;
}

bt_line bt_line_classify(const char *text)
{
    if (*text >= '0' && *text <= '9' &&
        !*skip(text, "0123456789 ,")) /* as `list` writes millions */
        return (bt_line){.kind = BT_LINE_CELLS, .is_caption = false, .cells = text, .size = -1};
    text += strncmp(text, "int: n", 6) == 0 ? 5 : 0; /* as MiniZinc declares it */
    bt_line line = classify(text);
    bt_token name = bt_token_first(skip(text, "\t "));
    bt_token size = bt_token_next_visible(bt_token_next_visible(name));
    if (line.kind != BT_LINE_PARAM || !bt_token_is_among(name, " n ") ||
        !bt_token_is_made_of(size, "0123456789"))
        return line;
    const char *after = skip(size.text + size.length, " \t;:");
    bt_line rest = classify(after);
    if (rest.kind == BT_LINE_PARAM)
        return line;
    if (rest.kind == BT_LINE_CELLS && rest.cells == after && count_tokens(after).words < 3 &&
        *after != '[')
        rest.kind = BT_LINE_TITLE;
    rest.size = size.cell;
    rest.is_caption = true;
    return rest;
}
