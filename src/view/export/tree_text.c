/* A tree as indented text, as JSON and as Graphviz DOT. */
#include "view/export/tree_text.h"

#include "base/fail.h"
#include "view/export/escape.h"
#include "view/model/cell_style.h"

static bool is_last_child(const bt_tree *self, size_t index)
{
    return self->nodes[index].end == self->nodes[self->nodes[index].parent].end;
}

static const char *choice_name(bt_tree *self, const bt_tree_node *at)
{
    return bt_replay_name(&self->stack, at->depth, at->choice);
}

/* It recurses once a level, and a tree's height is limited. */
static void write_branches(const bt_tree *self, size_t index, bool own, bool ascii, FILE *file)
{
    static const char *const BRANCHES[][4] = {{"│  ", "   ", "├─ ", "└─ "},
                                              {"|  ", "   ", "|- ", "`- "}};
    if (!index)
        return;
    write_branches(self, self->nodes[index].parent, false, ascii, file);
    fputs(BRANCHES[ascii][2 * own + is_last_child(self, index)], file);
}

static void write_field(FILE *file, const char *text)
{
    fputs(*text ? "  " : "", file);
    bt_escape_plain(file, text);
}

bt_status bt_tree_write_text(bt_tree *self, bool ascii, FILE *file, bt_error *error)
{
    for (size_t i = 0; i < self->count && !ferror(file); i++) {
        const bt_tree_node *at = &self->nodes[i];
        BT_TRY(bt_tree_visit(self, i, error));
        write_branches(self, i, true, ascii, file);
        bt_escape_plain(file, i ? bt_narrate_record(&self->stack, at->depth).text : "start");
        if (self->shown->game)
            write_field(file, bt_replay_position(&self->stack));
        write_field(file, bt_tree_describe(self, i).text);
        fputs(at->cut ? "  ...\n" : "\n", file);
    }
    return BT_OK;
}

static void write_member(FILE *file, const char *key, const char *text)
{
    if (!text)
        return;
    fprintf(file, "\"%s\": ", key);
    bt_escape_json(file, text);
    fputs(", ", file);
}

static void write_members(bt_tree *self, const bt_tree_node *at, FILE *file)
{
    write_member(file, "choice", at->depth ? choice_name(self, at) : NULL);
    fputs(at->rejected ? "\"legal\": false, " : "", file);
    write_member(file, "reason", *self->stack.reason ? self->stack.reason : NULL);
    fputs(at->solution ? "\"solution\": true, " : "", file);
    bt_escape_json_cost(file, "", "cost", at->cost, ", ");
    bt_escape_json_cost(file, "", "bound", at->bound, ", ");
    bt_escape_json_cost(file, "", "best_below", at->recalled_cost, ", ");
    fputs(at->improves ? "\"new_best\": true, " : "", file);
    fputs(at->pruned ? "\"pruned\": true, " : "", file);
    fputs(at->remembered ? "\"remembered\": true, " : "", file);
    if (self->shown->game) {
        write_member(file, "position", bt_replay_position(&self->stack));
        write_member(file, "value", bt_value_name(at->outcome.value));
        if (bt_tree_has_margins(self))
            fprintf(file, "\"score\": %d, ", at->margin);
        if (at->outcome.plies >= 0)
            fprintf(file, "\"plies\": %d, ", at->outcome.plies);
    }
    fputs(at->repeats ? "\"repeats\": true, " : at->cut ? "\"cut\": true, " : "", file);
}

bt_status bt_tree_write_json(bt_tree *self, FILE *file, bt_error *error)
{
    for (size_t i = 0; i < self->count && !ferror(file); i++) {
        const bt_tree_node *at = &self->nodes[i];
        BT_TRY(bt_tree_visit(self, i, error));
        fputs(i > at->parent + 1 ? ", {" : "{", file);
        write_members(self, at, file);
        fputs("\"children\": [", file);
        for (size_t open = at->depth + 1; open > (i + 1 < self->count ? at[1].depth : 0); open--)
            fputs("]}", file);
    }
    fputc('\n', file);
    return BT_OK;
}

static const char *dot_style(const bt_tree *self, const bt_tree_node *at)
{
    bool game = self->shown->game;
    if (at->solution || (game && at->outcome.value == BT_WIN))
        return ", peripheries=2, style=filled, fillcolor=\"#dcf3e3\"";
    if (at->rejected || (game && at->outcome.value == BT_LOSS))
        return ", style=\"filled,dashed\", fillcolor=\"#fde3df\"";
    if (at->remembered)
        return ", style=\"filled,rounded\", fillcolor=\"#dce9f9\"";
    return at->pruned ? ", style=\"filled,dotted\", fillcolor=\"#e8eaed\"" : "";
}

static void write_dot_node(bt_tree *self, size_t index, FILE *file)
{
    const bt_tree_node *at = &self->nodes[index];
    fprintf(file, "  n%zu [label=\"", index);
    bt_drawing_write_plain(file, self->stack.drawing,
                           (bt_plain_style){bt_escape_dot, "\\l", false});
    if (!bt_drawing_rows(self->stack.drawing)) {
        bt_escape_dot(file, index ? choice_name(self, at) : "start");
        fputs("\\n", file);
    }
    bt_escape_dot(file, at->rejected ? "rejected" : bt_tree_describe(self, index).text);
    fprintf(file, "%s\"%s];\n", at->cut ? " ..." : "", dot_style(self, at));
    if (!index)
        return;
    fprintf(file, "  n%zu -> n%zu [label=\" ", at->parent, index);
    bt_escape_dot(file, choice_name(self, at));
    fprintf(file, "\"%s];\n", at->rejected ? ", style=dashed" : "");
}

bt_status bt_tree_write_dot(bt_tree *self, FILE *file, bt_error *error)
{
    fputs("digraph tree {\n  ordering=out;\n  fontname=\"Helvetica\";\n  label=\"", file);
    bt_escape_dot(file, self->shown->title);
    fputs("\";\n  node [shape=box, fontname=\"Courier\", fontsize=11];\n"
          "  edge [arrowhead=none, fontname=\"Helvetica\", fontsize=11];\n",
          file);
    for (size_t i = 0; i < self->count && !ferror(file); i++) {
        BT_TRY(bt_tree_visit(self, i, error));
        BT_TRY(bt_replay_draw(&self->stack, error));
        write_dot_node(self, i, file);
    }
    fputs("}\n", file);
    return BT_OK;
}
