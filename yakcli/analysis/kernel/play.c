/* Playing one turn of many games, with the same dice as the engine's seeded generator. */
#include <string.h>

#include "dice.h"

/* A random word is the mix of a game's key and one of these. */
struct offsets {
    const uint64_t *dice, *choice; /* By throw. */
    uint64_t draw;
};

struct games {
    int64_t count;
    const uint64_t *keys, *bot_keys;
    const int32_t *states;
    int32_t *after, *totals;
};

/* The draw picks evenly among the boxes that its condition allows. */
static inline int64_t drawn_ending(const struct tables *t, int64_t state, uint64_t bits) {
    uint32_t boxes = (uint32_t)condition_boxes(t, state)[t->draw_condition];
    uint64_t skip = boxes ? bits % (uint64_t)__builtin_popcount(boxes) : 0;
#ifdef __BMI2__
    boxes = __builtin_ia32_pdep_si(1u << skip, boxes);
#else
    while (skip--) boxes &= boxes - 1; /* This drops the lowest box. */
#endif
    return t->drawn_endings[boxes ? __builtin_ctz(boxes) : 0];
}

static inline void end_turn(const struct tables *t, const struct games *g, int64_t game,
                            int64_t ending) {
    int64_t state = g->states[game], row = effect_row(t, state);
    int32_t points = gain(t, state, ending);
    g->after[game] = (int32_t)state_after(t, state, row, t->ending_effect[ending]);
    g->totals[game] += points;
}

/* A tile's games, in the middle of a turn. */
struct tile {
    int64_t count, own[TILE]; /* Where the choices of each game's state start. */
    uint16_t keeps[TILE], outcomes[TILE], endings[TILE];
};

#define STAGE static inline void
#define EACH_GAME \
    _Pragma("GCC unroll 4") for (int64_t index = 0, count = tile->count; index < count; index++)

/* Throw, and start to fetch the choice for the outcome from a row of the choices. */
STAGE throw_dice(const struct tables *t, const struct throw_results *l, const uint64_t *keys,
                 uint64_t offset, const uint8_t *row, struct tile *tile) {
    uint64_t bits[TILE];
    for (int64_t index = 0; index < tile->count; index++) bits[index] = mix(keys[index] + offset);
    EACH_GAME {
        int64_t outcome = throw_from(t, l, tile->keeps[index], bits[index]);
        tile->outcomes[index] = (uint16_t)outcome;
        __builtin_prefetch(row + tile->own[index] + outcome);
    }
}

STAGE hold_dice(const struct throw_results *l, const uint8_t *row, struct tile *tile) {
    EACH_GAME {
        int64_t outcome = tile->outcomes[index];
        tile->keeps[index] = l->held[outcome * l->width + row[tile->own[index] + outcome]];
    }
}

/* Find each game's ending, if it ends after this throw. With no offer, that is t->endings. */
STAGE take_offers(const struct tables *t, int64_t throw, const uint8_t *choices,
                  struct tile *tile) {
    const int32_t *starts = offer_range(t, throw, 0);
    const uint8_t *row = choices + ending_row(t, throw);
    EACH_GAME {
        int64_t outcome = tile->outcomes[index], offer = row[tile->own[index] + outcome];
        int64_t has_offer = -(int64_t)(offer > 0);
        int64_t ending = t->offers[(starts[outcome] + offer - 1) & has_offer];
        tile->endings[index] = (uint16_t)((ending & has_offer) | (t->endings & ~has_offer));
    }
}

STAGE end_turns(const struct tables *t, const struct games *g, int64_t first, uint64_t offset,
                struct tile *tile) {
    int64_t draws = 0, drawing[TILE];
    EACH_GAME {
        drawing[draws] = first + index;
        draws += tile->endings[index] == t->endings;
    }
    for (int64_t *game = drawing; game < drawing + draws; game++) {
        uint64_t bits = mix(g->keys[*game] + offset);
        tile->endings[*game - first] = (uint16_t)drawn_ending(t, g->states[*game], bits);
    }
    EACH_GAME if (tile->own[index]) end_turn(t, g, first + index, tile->endings[index]);
}

/* Play a turn of each game by the choices in its state's row, or leave it if that row is 0.
 *
 * A game that ends its turn early holds all of its dice instead. Later throws then choose the same
 * ending again, unless it was one that only the first throw offers. */
EXPORT int64_t play_by_choices(const struct tables *restrict t,
                               const struct throw_results *restrict l, const struct offsets *o,
                               const struct games *restrict g, const int32_t *rows,
                               const uint8_t *choices) {
    struct tile tile, opening = {0};
    for (int64_t first = 0; first < g->count; first += TILE) {
        tile.count = g->count - first < TILE ? g->count - first : TILE;
        for (int64_t index = 0; index < tile.count; index++)
            tile.own[index] = rows[g->states[first + index]] * choice_count(t);
        memset(tile.keeps, 0, sizeof(tile.keeps));
        for (int64_t throw = 0; throw < t->throws; throw++) {
            const uint8_t *row = choices + throw * t->outcomes;
            throw_dice(t, l, g->keys + first, o->dice[throw], row, &tile);
            if (throw == 0 && t->first_throw_differs) opening = tile;
            if (throw < t->throws - 1) hold_dice(l, row, &tile);
        }
        take_offers(t, t->throws - 1, choices, &tile);
        if (t->first_throw_differs) {
            take_offers(t, 0, choices, &opening);
            for (int64_t index = 0; index < tile.count; index++)
                if (!choices[tile.own[index] + opening.outcomes[index]])
                    tile.endings[index] = opening.endings[index];
        }
        end_turns(t, g, first, o->draw, &tile);
    }
    return 0;
}

/* Count the legal ones among the first offers of a range. */
static inline int64_t count_legal(const struct tables *t, int64_t state, const int32_t *offers,
                                  int64_t count) {
    int64_t legal = 0;
    for (int64_t index = 0; index < count; index++)
        legal += is_legal(t, state, t->offers[offers[0] + index]);
    return legal;
}

/* Play a turn a decision at a time, by the choices or, with none, at random. `decisions` gets, by
 * game and throw, the move's index among the legal ones, or -1 if there is only one. */
EXPORT int64_t play_and_record(const struct tables *t, const struct holds *h,
                               const struct throw_results *l, const struct offsets *o,
                               const struct games *g, const int32_t *rows, const uint8_t *choices,
                               int16_t *decisions) {
    for (int64_t game = 0; game < g->count; game++) {
        int64_t state = g->states[game], keep = 0;
        if (choices && !rows[state]) continue;
        const uint8_t *own = choices ? choices + rows[state] * choice_count(t) : NULL;
        for (int64_t throw = 0; throw < t->throws; throw++) {
            int64_t outcome = throw_from(t, l, keep, mix(g->keys[game] + o->dice[throw]));
            const int32_t *offers = offer_range(t, throw, outcome);
            int64_t legal = count_legal(t, state, offers, offers[1] - offers[0]);
            int64_t holds = throw < t->throws - 1 ? h->starts[outcome + 1] - h->starts[outcome] : 0;
            int64_t moves = (legal ? legal : 1) + holds, place, hold, offer = 0;
            if (own) {
                hold = holds ? own[throw * t->outcomes + outcome] : 0;
                offer = own[ending_row(t, throw) + outcome];
                place = hold ? moves - hold : count_legal(t, state, offers, offer - 1);
            } else {
                place = (int64_t)(mix(g->bot_keys[game] + o->choice[throw]) % (uint64_t)moves);
                hold = place < moves - holds ? 0 : moves - place;
                for (int64_t seen = 0; place < legal && seen <= place; offer++)
                    seen += is_legal(t, state, t->offers[offers[0] + offer]);
            }
            decisions[game * t->throws + throw] = (int16_t)(moves > 1 ? place : -1);
            if (!hold) {
                end_turn(t, g, game, offer ? t->offers[offers[0] + offer - 1]
                                           : drawn_ending(t, state, mix(g->keys[game] + o->draw)));
                break;
            }
            keep = chosen_keep(h, outcome, hold);
        }
    }
    return 0;
}
