/* A tree as a figure for a slide or a paper. Each node is a small board, with its choice above it
 * and its verdict below. A verdict shows as a word, a badge and a kind of frame, so that it
 * survives printing in grey.
 *
 * A wide tree is cut into bands, to suit the shape of a slide. If its boards would still be too
 * small to read there, and its choices alone would not, each node is a box with its choice. */
#include "view/export/tree_svg.h"

#include "base/array.h"
#include "base/text.h"
#include "view/export/bands.h"
#include "view/export/board_svg.h"
#include "view/export/escape.h"
#include "view/export/figure.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MARGIN = 24, GAP = 18, LABEL = 16, CAPTION = 18, LETTER = 7, LABEL_LETTERS = 20 };

enum { SLIDE_WIDTH = 1920, SLIDE_HEIGHT = 1080, UNCUT_NODES = 100, MOST_BANDS = 12 };
enum { BOX_HEIGHT = 16, BOX_LEVEL = 34, BOX_GAP = 5 };

/* How far a figure may shrink on a slide, and be read. */
static const double LEAST_SCALE = 0.6;

typedef struct figure {
    bt_tree *tree;
    FILE *file;
    bt_bands bands;
    bool boxes; /* in place of boards */
    size_t name_letters;
    bt_board_size *sizes;
    const char **movers; /* by level, in a game; "" where it has both players' turns */
    double scale, slot, level, band, tallest, gutter, left, width, height;
} figure;

static double larger(double a, double b)
{
    return a > b ? a : b;
}

static bt_phrase short_name(bt_tree *self, const bt_tree_node *at)
{
    const char *name = at->depth ? bt_replay_name(&self->stack, at->depth, at->choice) : "";
    bt_phrase made;
    size_t length = 0;
    for (int letters = 0; name[length] && letters < LABEL_LETTERS; letters++)
        length += bt_text_character(name + length, 4).length;
    snprintf(made.text, sizeof made.text, "%.*s%s", (int)length, name, name[length] ? "…" : "");
    return made;
}

static const char *verdict(const bt_tree *self, const bt_tree_node *at)
{
    if (self->shown->game)
        return bt_value_label(at->outcome.value);
    if (at->solution)
        return at->improves ? "best" : "solution";
    return at->rejected ? "rejected" : at->remembered ? "remembered" : at->pruned ? "pruned" : "";
}

/* The lines under a node. */
typedef struct caption {
    char verdict[96];
    bt_short_phrase costs;
} caption;

static caption caption_of(const bt_tree *self, const bt_tree_node *at)
{
    const char *word = at->rejected                   ? ""
                       : at->improves && at->solution ? "new best"
                                                      : verdict(self, at);
    caption made = {.costs = bt_narrate_costs(at->cost, at->bound)};
    if (bt_tree_has_margins(self))
        snprintf(made.costs.text, sizeof made.costs.text, "margin %d", at->margin);
    if (at->remembered && self->shown->game)
        snprintf(made.verdict, sizeof made.verdict, "%s again", word);
    else if (at->remembered && !isnan(at->recalled_cost))
        snprintf(made.verdict, sizeof made.verdict, "%s %s",
                 at->improves ? "new best" : "known:", bt_narrate_number(at->recalled_cost).text);
    else if (at->remembered && !self->shown->problem->bound && at->recalled_solutions < UINT64_MAX)
        snprintf(made.verdict, sizeof made.verdict, "known: %" PRIu64, at->recalled_solutions);
    else
        snprintf(made.verdict, sizeof made.verdict, "%s%s", word,
                 at->repeats                  ? " ↺"
                 : at->cut                    ? " …"
                 : at->pruned && at->solution ? ", pruned"
                                              : "");
    return made;
}

static double caption_height(const bt_tree *self, const bt_tree_node *at)
{
    caption lines = caption_of(self, at);
    return (*lines.verdict ? CAPTION : 0) + (*lines.costs.text ? CAPTION - 3 : 0);
}

static bt_phrase summary(const bt_tree *self)
{
    bt_phrase made;
    const char *levels = self->cut ? " in the first levels" : "";
    if (self->shown->game)
        snprintf(made.text, sizeof made.text,
                 "%.200s: %zu position%s%s. Good: the player to move can force a win. Bad: the "
                 "opponent can.",
                 self->shown->title, self->count, self->count > 1 ? "s" : "", levels);
    else if (!isnan(self->best) || self->shown->remember)
        snprintf(made.text, sizeof made.text, "%.200s: %zu node%s%s%s%s%s", self->shown->title,
                 self->count, self->count > 1 ? "s" : "", levels,
                 self->shown->remember ? " with the memo" : "",
                 isnan(self->best) ? "" : "; the best cost is ",
                 isnan(self->best) ? "" : bt_narrate_number(self->best).text);
    else
        snprintf(made.text, sizeof made.text, "%.200s: %zu node%s and %zu solution%s%s",
                 self->shown->title, self->count, self->count > 1 ? "s" : "", self->solutions,
                 self->solutions == 1 ? "" : "s", levels);
    return made;
}

static void note_mover(figure *self, size_t depth)
{
    const char *mover = bt_replay_mover(&self->tree->stack, depth);
    self->movers[depth] = !self->movers[depth] || self->movers[depth] == mover ? mover : "";
    self->gutter = larger(self->gutter, (double)(bt_max(bt_text_width(mover), 7) * LETTER + GAP));
}

static bt_status measure(figure *self, bt_error *error)
{
    bt_tree *all = self->tree;
    bt_board_size most = {0, 0};
    size_t letters = all->shown->game ? 5 : all->solutions ? 7 : 1;
    double captions = CAPTION;
    for (size_t i = 0; i < all->count; i++) {
        BT_TRY(bt_tree_visit(all, i, error));
        BT_TRY(bt_replay_draw(&all->stack, error));
        self->sizes[i] = bt_board_svg_size(all->stack.drawing);
        most.width = bt_max(most.width, self->sizes[i].width);
        most.height = bt_max(most.height, self->sizes[i].height);
        self->name_letters =
            bt_max(self->name_letters, bt_text_width(short_name(all, &all->nodes[i]).text));
        letters = bt_max(letters, self->name_letters);
        caption lines = caption_of(all, &all->nodes[i]);
        letters = bt_max(letters, strlen(lines.costs.text) * 6 / LETTER);
        if (all->nodes[i].remembered || all->nodes[i].improves || all->nodes[i].pruned)
            letters = bt_max(letters, strlen(lines.verdict));
        captions = larger(captions, caption_height(all, &all->nodes[i]));
        if (all->shown->game)
            note_mover(self, all->nodes[i].depth);
    }
    self->scale = bt_max(most.width, most.height) <= 50 ? 1.6 : 1.2;
    self->tallest = larger((double)most.height * self->scale, 14);
    self->slot = larger((double)most.width * self->scale, (double)(letters * LETTER)) + GAP;
    self->level = self->tallest + captions + LABEL + 24;
    self->band = (double)all->height * self->level + self->tallest + captions + MARGIN;
    return BT_OK;
}

/* The scale at which a figure fills a slide, with the best number of bands. */
static double fit_slide(const figure *self, size_t *bands)
{
    double best = 0;
    for (size_t count = 1; count <= MOST_BANDS; count++) {
        double wide = SLIDE_WIDTH / ((self->bands.across / (double)count + 2) * self->slot);
        double high = SLIDE_HEIGHT / ((double)count * self->band);
        double scale = wide < high ? wide : high;
        *bands = scale > best ? count : *bands;
        best = larger(best, scale);
    }
    return best;
}

static size_t choose_form(figure *self)
{
    figure boxed = *self;
    boxed.boxes = true;
    boxed.tallest = BOX_HEIGHT;
    boxed.slot = (double)(bt_max(self->name_letters, 1) * LETTER + 8 + BOX_GAP);
    boxed.level = BOX_LEVEL;
    boxed.band = (double)(self->tree->height * BOX_LEVEL + BOX_HEIGHT + MARGIN);
    size_t bands = 1, boxed_bands = 1;
    if (self->tree->count <= UNCUT_NODES || fit_slide(self, &bands) >= LEAST_SCALE ||
        fit_slide(&boxed, &boxed_bands) < LEAST_SCALE)
        return bands;
    *self = boxed;
    return boxed_bands;
}

static bt_status arrange(figure *self, bt_error *error)
{
    bt_tree *all = self->tree;
    BT_TRY(bt_bands_cut(all, 1, &self->bands, error));
    size_t bands = choose_form(self);
    free(self->bands.placed);
    BT_TRY(bt_bands_cut(all, bands, &self->bands, error));
    double across = self->bands.across, slope = self->boxes || bands > 1 ? 0
                                                : across > 60            ? 60
                                                                         : across;
    self->level += slope;
    self->band += slope * (double)all->height;
    double span = (across + 1) * self->slot + self->gutter;
    self->width = larger(span, (double)(bt_text_width(summary(all).text) * LETTER)) + 2 * MARGIN;
    self->left = (self->width - span + self->slot) / 2 + self->gutter;
    self->height = (double)self->bands.band_count * self->band + 2 * MARGIN;
    return BT_OK;
}

static double x_of(const figure *self, const bt_placed_node *at)
{
    return self->left + at->place * self->slot;
}

static double y_of(const figure *self, const bt_placed_node *at)
{
    return MARGIN + (double)at->band * self->band +
           (double)self->tree->nodes[at->node].depth * self->level;
}

/* A node without a drawing is a small blank box. */
static double extent(const figure *self, size_t units)
{
    return larger((double)units * self->scale, 14);
}

static void write_edge(const figure *self, const bt_placed_node *own, bool winning)
{
    const bt_placed_node *above = &self->bands.placed[own->parent];
    const bt_tree_node *at = &self->tree->nodes[own->node],
                       *parent = &self->tree->nodes[at->parent];
    double from = y_of(self, above) + (self->boxes ? BOX_HEIGHT
                                                   : extent(self, self->sizes[at->parent].height) +
                                                         caption_height(self->tree, parent));
    double to = y_of(self, own) - (self->boxes ? 0 : LABEL), middle = (from + to) / 2;
    fprintf(self->file, "<path class=\"edge%s\" d=\"M%.1f %.1fC%.1f %.1f %.1f %.1f %.1f %.1f\"/>\n",
            at->rejected ? " failed"
            : winning    ? " winning"
                         : "",
            x_of(self, above), from, x_of(self, above), middle, x_of(self, own), middle,
            x_of(self, own), to);
}

/* A move that wins for its player, or a choice with a solution under it: a new best, if there are
 * costs. */
static bool is_winning(bt_tree *self, size_t index)
{
    const bt_tree_node *at = &self->nodes[index];
    if (self->shown->game) {
        bool again = bt_replay_mover(&self->stack, at->depth) ==
                     bt_replay_mover(&self->stack, at->depth - 1);
        return at->outcome.value == (again ? BT_WIN : BT_LOSS);
    }
    for (size_t i = index; i < at->end; i++)
        if (isnan(self->best) ? self->nodes[i].solution || self->nodes[i].recalled_solutions
                              : self->nodes[i].improves)
            return true;
    return false;
}

static void write_board(const figure *self, size_t index)
{
    bt_tree *all = self->tree;
    FILE *file = self->file;
    const bt_tree_node *at = &all->nodes[index];
    const char *kind = verdict(all, at);
    double width = extent(self, self->sizes[index].width);
    double height = extent(self, self->sizes[index].height);
    fprintf(file, "<g transform=\"translate(%.1f 0) scale(%g)\">", -width / 2, self->scale);
    bt_board_svg_write(file, all->stack.drawing, all->stack.earlier);
    fprintf(file, "</g><rect class=\"frame\" x=\"%.1f\" width=\"%.1f\" height=\"%.1f\"/>",
            -width / 2, width, height);
    bt_figure_write_text(file, "choice", 0, -5, short_name(all, at).text);
    if (*kind)
        fprintf(file, "<use xlink:href=\"#badge-%s\" x=\"%.1f\" y=\"-3\"/>", kind, width / 2 + 2);
    caption lines = caption_of(all, at);
    if (*lines.costs.text)
        bt_figure_write_text(file, "choice", 0, height + 14, lines.costs.text);
    if (*lines.verdict)
        bt_figure_write_text(file, "caption", 0, height + caption_height(all, at) - 4,
                             lines.verdict);
}

static void write_box(const figure *self, size_t index)
{
    double width = self->slot - BOX_GAP;
    fprintf(self->file, "<rect class=\"frame box\" x=\"%.1f\" width=\"%.1f\" height=\"%d\"/>",
            -width / 2, width, BOX_HEIGHT);
    bt_figure_write_text(self->file, "choice", 0, BOX_HEIGHT - 4,
                         short_name(self->tree, &self->tree->nodes[index]).text);
}

static void write_node(const figure *self, const bt_placed_node *own)
{
    bt_tree *all = self->tree;
    FILE *file = self->file;
    const bt_tree_node *at = &all->nodes[own->node];
    const char *kind = verdict(all, at);
    bt_phrase description = bt_tree_describe(all, own->node);
    fprintf(file, "<g class=\"%s%s%s\" transform=\"translate(%.1f %.1f)\"><title>",
            own->repeated ? "repeated" : "node", *kind ? " " : "", kind, x_of(self, own),
            y_of(self, own));
    bt_escape_markup(file, own->node ? bt_narrate_record(&all->stack, at->depth).text : "start");
    fputs(*description.text ? ": " : "", file);
    bt_escape_markup(file, description.text);
    fputs("</title>", file);
    (self->boxes ? write_box : write_board)(self, own->node);
    fputs("</g>\n", file);
}

static void write_movers(const figure *self, size_t band)
{
    for (size_t depth = 0; depth <= self->tree->height; depth++) {
        double x = self->left - (self->slot + self->gutter) / 2;
        double y =
            MARGIN + (double)band * self->band + (double)depth * self->level + self->tallest / 2;
        if (!self->movers[depth] || !*self->movers[depth])
            continue;
        bt_figure_write_text(self->file, "caption", x, y - 3, self->movers[depth]);
        bt_figure_write_text(self->file, "choice", x, y + 12, "to move");
    }
}

static bt_status write_figure(const figure *self, bt_error *error)
{
    bt_tree *all = self->tree;
    FILE *file = self->file;
    bt_figure_begin(file, self->width, self->height, summary(all).text);
    for (size_t i = 0; i < self->bands.count && !ferror(file); i++) {
        const bt_placed_node *own = &self->bands.placed[i];
        BT_TRY(bt_tree_visit(all, own->node, error));
        BT_TRY(bt_replay_draw(&all->stack, error));
        if (own->node)
            write_edge(self, own, is_winning(all, own->node));
        write_node(self, own);
    }
    for (size_t band = 0; band < self->bands.band_count; band++)
        write_movers(self, band);
    bt_figure_write_text(file, "summary", self->width / 2, self->height - MARGIN + 6,
                         summary(all).text);
    bt_figure_end(file);
    return BT_OK;
}

bt_status bt_tree_write_svg(bt_tree *self, FILE *file, bt_error *error)
{
    figure made = {.tree = self,
                   .file = file,
                   .sizes = calloc(self->count, sizeof(bt_board_size)),
                   .movers = calloc(self->height + 1, sizeof(char *))};
    bt_status status = made.sizes && made.movers ? measure(&made, error) : bt_fail_memory(error);
    if (status == BT_OK)
        status = arrange(&made, error);
    if (status == BT_OK)
        status = write_figure(&made, error);
    free(made.bands.placed);
    free(made.sizes);
    free(made.movers);
    return status;
}
