/* Makes a bt_game of the user's functions that come before it. BT_HAS_name is defined for each
 * function that the user has written. A position's words are its bytes, and zeros after them. */
#ifndef BT_SCRIPT_C_MODULE_GAME_H
#define BT_SCRIPT_C_MODULE_GAME_H

#pragma GCC diagnostic ignored "-Wpadded"

#undef bt_choices

#define BT_MODULE_WORDS(bytes) (((bytes) + sizeof(bt_word) - 1) / sizeof(bt_word))

enum { BT_MODULE_MOST_MOVES = 4096 };

BT_INLINE position bt_module_load(const bt_word *bt_words)
{
    position bt_now;
    memcpy(&bt_now, bt_words, sizeof bt_now);
    return bt_now;
}

BT_INLINE void bt_module_store_bytes(const void *bt_from, size_t bt_bytes, bt_word *bt_words)
{
    bt_words[BT_MODULE_WORDS(bt_bytes) - 1] = 0;
    memcpy(bt_words, bt_from, bt_bytes);
}

BT_INLINE void bt_module_store(position *bt_now, bt_word *bt_words)
{
    BT_CLEAR_PADDING(bt_now);
    bt_module_store_bytes(bt_now, sizeof *bt_now, bt_words);
}

static void bt_module_start(const void *bt_rules, bt_word *bt_words)
{
    (void)bt_rules;
    position bt_now = *(const position *)bt_own_module->first_state;
    bt_module_store(&bt_now, bt_words);
}

static size_t bt_module_moves(const void *bt_rules, const bt_word *bt_words, bt_move *bt_out)
{
    (void)bt_rules;
    position bt_now = bt_module_load(bt_words);
    bt_choice bt_room[BT_MODULE_MOST_MOVES];
    bt_choices_only_for_bt_offer bt_offered = {{bt_room, 0, BT_MODULE_MOST_MOVES}};
    moves(&bt_now, &bt_offered);
    bt_choices bt_list = bt_offered.bt_hidden;
    if (bt_list.length > BT_MODULE_MOST_MOVES)
        bt_refuse("a position has %zu moves, which is over %d", bt_list.length,
                  BT_MODULE_MOST_MOVES);
    for (size_t bt_at = 0; bt_at < bt_list.length; bt_at++)
        if ((bt_out[bt_at] = (bt_move)bt_room[bt_at]) != bt_room[bt_at])
            bt_refuse("a move must fit in an int32_t, and %lld does not",
                      (long long)bt_room[bt_at]);
    return bt_list.length;
}

static void bt_module_apply(const void *bt_rules, const bt_word *bt_words, bt_move bt_made,
                            bt_word *bt_next)
{
    (void)bt_rules;
    position bt_now = bt_module_load(bt_words);
    _Static_assert(BT_HAS_TYPE(apply(&bt_now, bt_made), void),
                   "the apply of a game changes the position, and must return void");
    apply(&bt_now, bt_made);
    bt_module_store(&bt_now, bt_next);
}

#ifdef BT_HAS_result
static bt_value bt_module_result(const void *bt_rules, const bt_word *bt_words)
{
    (void)bt_rules;
    position bt_now = bt_module_load(bt_words);
    _Static_assert(BT_HAS_TYPE(result(&bt_now), bt_value), "result must return a bt_value");
    bt_value bt_given = result(&bt_now);
    if (bt_given > BT_UNDECIDED)
        bt_refuse("result must return BT_WIN, BT_LOSS, BT_DRAW or BT_UNDECIDED, not %d",
                  (int)bt_given);
    return bt_given;
}
#endif

#ifdef BT_HAS_score
static bool bt_module_score(const void *bt_rules, const bt_word *bt_words, int32_t *bt_margin)
{
    (void)bt_rules;
    position bt_now = bt_module_load(bt_words);
    *bt_margin = 0;
    return score(&bt_now, bt_margin);
}
#endif

#ifdef BT_HAS_turn
static int bt_module_turn(const void *bt_rules, const bt_word *bt_words)
{
    (void)bt_rules;
    position bt_now = bt_module_load(bt_words);
    int bt_player = turn(&bt_now);
    if (bt_player != 1 && bt_player != 2)
        bt_refuse("turn must return 1 or 2, not %d", bt_player);
    return bt_player;
}
#endif

#ifdef BT_HAS_horizon
static uint32_t bt_module_horizon(const void *bt_rules, const bt_word *bt_words)
{
    (void)bt_rules;
    position bt_now = bt_module_load(bt_words);
    long long bt_plies = horizon(&bt_now);
    return bt_plies < 0 ? 0 : (uint32_t)bt_min((size_t)bt_plies, UINT32_MAX);
}
#endif

#ifdef BT_HAS_key
static void bt_module_key(const void *bt_rules, const bt_word *bt_words, bt_word *bt_made)
{
    (void)bt_rules;
    position bt_now = bt_module_load(bt_words);
    __extension__ __auto_type bt_given = key(&bt_now);
    _Static_assert(!BT_IS_POINTER(bt_given),
                   "key must return a number or a struct, and not a pointer");
    BT_CLEAR_PADDING(&bt_given);
    bt_module_store_bytes(&bt_given, sizeof bt_given, bt_made);
}
#endif

#ifdef BT_HAS_format
static void bt_module_format(const void *bt_rules, const bt_word *bt_words, char *bt_text)
{
    (void)bt_rules;
    position bt_now = bt_module_load(bt_words);
    *bt_text = 0;
    format(&bt_now, bt_text);
    if (!*bt_text || strpbrk(bt_text, " \t\r\n"))
        bt_refuse("format must write one word, with no blanks, not '%.100s'", bt_text);
}
#endif

#ifdef BT_HAS_parse
static bt_status bt_module_parse(const void *bt_rules, const char *bt_text, bt_word *bt_words,
                                 bt_error *bt_why)
{
    (void)bt_rules;
    position bt_now;
    memset(&bt_now, 0, sizeof bt_now);
    if (!parse(&bt_now, bt_text))
        return bt_fail(bt_why, BT_BAD_INPUT, "the rules' parse refuses it");
    bt_module_store(&bt_now, bt_words);
    return BT_OK;
}
#endif

#ifdef BT_HAS_name_move
static void bt_module_name(const void *bt_rules, const bt_word *bt_words, bt_move bt_made,
                           char *bt_text)
{
    (void)bt_rules;
    position bt_now = bt_module_load(bt_words);
    *bt_text = 0;
    name_move(&bt_now, bt_made, bt_text);
}
#endif

#ifdef BT_HAS_show
static void bt_module_draw(const void *bt_rules, const bt_word *bt_words, bt_drawing *bt_picture)
{
    (void)bt_rules;
    position bt_now = bt_module_load(bt_words);
    BT_SHOW(position, &bt_now, bt_picture);
}
#endif

static void bt_module_add_optional(bt_game *bt_made)
{
    (void)bt_made;
#ifdef BT_HAS_result
    bt_made->result = bt_module_result;
#endif
#ifdef BT_HAS_score
    bt_made->score = bt_module_score;
#endif
#ifdef BT_HAS_turn
    bt_made->turn = bt_module_turn;
#endif
#ifdef BT_HAS_horizon
    bt_made->hints.horizon = bt_module_horizon;
#endif
#ifdef BT_HAS_key
    bt_made->hints.key = bt_module_key;
    bt_made->hints.key_words = BT_MODULE_WORDS(sizeof key((position *)NULL));
#endif
#ifdef BT_HAS_format
    bt_made->text.format = bt_module_format;
#endif
#ifdef BT_HAS_parse
    bt_made->text.parse = bt_module_parse;
#endif
#ifdef BT_HAS_name_move
    bt_made->text.name_move = bt_module_name;
#endif
#ifdef BT_HAS_show
    bt_made->text.draw = bt_module_draw;
#endif
}

void bt_module_open(bt_module *bt_self) /* NOLINT(misc-definitions-in-headers): one includer */
{
    start((position *)bt_module_begin(bt_self, sizeof(position), _Alignof(position)));
    bt_self->state_bytes = sizeof(position);
    bt_self->is_game = true;
    bt_self->unused_functions = BT_UNUSED_FUNCTIONS;
    bt_self->game = (bt_game){.words = BT_MODULE_WORDS(sizeof(position)),
                              .most_moves = BT_MODULE_MOST_MOVES,
                              .start = bt_module_start,
                              .moves = bt_module_moves,
                              .apply = bt_module_apply,
                              .text.players = {bt_declared.players[0], bt_declared.players[1]}};
    bt_module_add_optional(&bt_self->game);
}

#endif
