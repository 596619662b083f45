/* A tree as a figure for a slide or a paper. Each node is a small board, with its choice above it
 * and its verdict below. A verdict shows as a word, a badge and a kind of frame, so that it
 * survives printing in grey. */
#include "view/export/tree_svg.h"

#include "base/array.h"
#include "base/text.h"
#include "view/export/board_svg.h"
#include "view/export/escape.h"
#include "view/export/figure.h"
#include "view/export/layout.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MARGIN = 24, GAP = 18, LABEL = 16, CAPTION = 18, LETTER = 7, LABEL_LETTERS = 20 };

typedef struct figure {
    bt_tree *tree;
    FILE *file;
    double *places;
    bt_board_size *sizes;
    const char **movers; /* by level, in a game; "" where it has both players' turns */
    double scale, slot, level, tallest, gutter, left, width, height;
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
    double across = 0, captions = CAPTION;
    BT_TRY(bt_layout_tree(all->nodes, all->count, self->places, error));
    for (size_t i = 0; i < all->count; i++) {
        BT_TRY(bt_tree_visit(all, i, error));
        BT_TRY(bt_replay_draw(&all->stack, error));
        self->sizes[i] = bt_board_svg_size(all->stack.drawing);
        most.width = bt_max(most.width, self->sizes[i].width);
        most.height = bt_max(most.height, self->sizes[i].height);
        letters = bt_max(letters, bt_text_width(short_name(all, &all->nodes[i]).text));
        caption lines = caption_of(all, &all->nodes[i]);
        letters = bt_max(letters, strlen(lines.costs.text) * 6 / LETTER);
        if (all->nodes[i].remembered || all->nodes[i].improves || all->nodes[i].pruned)
            letters = bt_max(letters, strlen(lines.verdict));
        captions = larger(captions, caption_height(all, &all->nodes[i]));
        across = larger(across, self->places[i]);
        if (all->shown->game)
            note_mover(self, all->nodes[i].depth);
    }
    self->scale = bt_max(most.width, most.height) <= 50 ? 1.6 : 1.2;
    self->tallest = larger((double)most.height * self->scale, 14);
    self->slot = larger((double)most.width * self->scale, (double)(letters * LETTER)) + GAP;
    self->level = self->tallest + captions + LABEL + 24 + (across > 60 ? 60 : across);
    double span = (across + 1) * self->slot + self->gutter;
    self->width = larger(span, (double)(bt_text_width(summary(all).text) * LETTER)) + 2 * MARGIN;
    self->left = (self->width - span + self->slot) / 2 + self->gutter;
    self->height = (double)all->height * self->level + self->tallest + captions + 3 * MARGIN;
    return BT_OK;
}

static double x_of(const figure *self, size_t index)
{
    return self->left + self->places[index] * self->slot;
}

static double y_of(const figure *self, size_t index)
{
    return MARGIN + (double)self->tree->nodes[index].depth * self->level;
}

/* A node without a drawing is a small blank box. */
static double extent(const figure *self, size_t units)
{
    return larger((double)units * self->scale, 14);
}

static void write_edge(const figure *self, size_t index, bool winning)
{
    const bt_tree_node *at = &self->tree->nodes[index], *parent = &self->tree->nodes[at->parent];
    double from = y_of(self, at->parent) + extent(self, self->sizes[at->parent].height) +
                  caption_height(self->tree, parent);
    double to = y_of(self, index) - LABEL, middle = (from + to) / 2;
    fprintf(self->file, "<path class=\"edge%s\" d=\"M%.1f %.1fC%.1f %.1f %.1f %.1f %.1f %.1f\"/>\n",
            at->rejected ? " failed"
            : winning    ? " winning"
                         : "",
            x_of(self, at->parent), from, x_of(self, at->parent), middle, x_of(self, index), middle,
            x_of(self, index), to);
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

static void write_node(const figure *self, size_t index)
{
    bt_tree *all = self->tree;
    FILE *file = self->file;
    const bt_tree_node *at = &all->nodes[index];
    const char *kind = verdict(all, at);
    double width = extent(self, self->sizes[index].width);
    double height = extent(self, self->sizes[index].height);
    bt_phrase description = bt_tree_describe(all, index);
    fprintf(file, "<g class=\"node%s%s\" transform=\"translate(%.1f %.1f)\"><title>",
            *kind ? " " : "", kind, x_of(self, index), y_of(self, index));
    bt_escape_markup(file, index ? bt_narrate_record(&all->stack, at->depth).text : "start");
    fputs(*description.text ? ": " : "", file);
    bt_escape_markup(file, description.text);
    fprintf(file, "</title><g transform=\"translate(%.1f 0) scale(%g)\">", -width / 2, self->scale);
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
    fputs("</g>\n", file);
}

static void write_movers(const figure *self)
{
    for (size_t depth = 0; depth <= self->tree->height; depth++) {
        double x = self->left - (self->slot + self->gutter) / 2;
        double y = MARGIN + (double)depth * self->level + self->tallest / 2;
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
    for (size_t i = 0; i < all->count && !ferror(file); i++) {
        BT_TRY(bt_tree_visit(all, i, error));
        BT_TRY(bt_replay_draw(&all->stack, error));
        if (i)
            write_edge(self, i, is_winning(all, i));
        write_node(self, i);
    }
    write_movers(self);
    bt_figure_write_text(file, "summary", self->width / 2, self->height - MARGIN + 6,
                         summary(all).text);
    bt_figure_end(file);
    return BT_OK;
}

bt_status bt_tree_write_svg(bt_tree *self, FILE *file, bt_error *error)
{
    figure made = {.tree = self,
                   .file = file,
                   .places = calloc(self->count, sizeof(double)),
                   .sizes = calloc(self->count, sizeof(bt_board_size)),
                   .movers = calloc(self->height + 1, sizeof(char *))};
    bt_status status =
        made.places && made.sizes && made.movers ? measure(&made, error) : bt_fail_memory(error);
    if (status == BT_OK)
        status = write_figure(&made, error);
    free(made.places);
    free(made.sizes);
    free(made.movers);
    return status;
}
