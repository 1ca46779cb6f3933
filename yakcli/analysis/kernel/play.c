/* One turn of many games, with just the dice that the seeded generator gives the engine. */
#include "kernel.h"

enum { TILE = 128 }; /* Games that take each throw together, so that their loads overlap. */

/* How a keep fills up: the remainder of the random bits by its span picks the next keep. Its
 * landings are listed twice over, for a remainder that comes out one span too large. */
struct landing {
    uint64_t start, span, reciprocal; /* The reciprocal is (2^64 - 1) / span. */
};

struct landings {
    const struct landing *by_keep;
    const uint16_t *keeps;
};

/* A random word is the mix of a game's key and one of these. */
struct offsets {
    const uint64_t *dice, *choice; /* By throw. */
    uint64_t draw;
};

struct games {
    int64_t count;
    const uint64_t *keys, *own_keys;
    const int32_t *states;
    int32_t *after, *totals;
};

/* SplitMix64's mixing function, as in core/generator.py. */
static inline uint64_t mix(uint64_t value) {
    value = (value ^ value >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    value = (value ^ value >> 27) * UINT64_C(0x94D049BB133111EB);
    return value ^ value >> 31;
}

static inline int64_t throw_from(const struct tables *t, const struct landings *l, int64_t keep,
                                 uint64_t bits) {
    do { /* A multiplication gives the quotient, or one less, far sooner than a division does. */
        struct landing from = l->by_keep[keep];
        uint64_t quotient = (uint64_t)((__uint128_t)bits * from.reciprocal >> 64);
        uint64_t rest = bits - quotient * from.span;
        keep = l->keeps[from.start + rest];
        bits = quotient + (rest >= from.span);
    } while (keep < first_outcome(t));
    return keep - first_outcome(t);
}

/* The draw picks evenly among the boxes that its gate allows. */
static inline int64_t drawn_ending(const struct tables *t, int64_t state, uint64_t bits) {
    uint32_t boxes = (uint32_t)gate_boxes(t, state)[t->draw_gate];
    uint64_t skip = boxes ? bits % (uint64_t)__builtin_popcount(boxes) : 0;
    for (uint64_t at = 1, count = (uint64_t)__builtin_popcount(boxes); at < count; at++)
        boxes &= boxes - (at <= skip); /* This drops the lowest box, or does nothing. */
    return t->drawn_endings[boxes ? __builtin_ctz(boxes) : 0];
}

static inline void end_turn(const struct tables *t, const struct games *g, int64_t game,
                            int64_t ending) {
    int64_t state = g->states[game], row = step_row(t, state);
    int32_t points = gain(t, state, ending);
    g->after[game] = (int32_t)state_after(t, state, row, t->ending_step[ending]);
    g->totals[game] += points;
}

/* Play a turn of each game by the choices in its state's row, or leave it if that row is 0.
 *
 * Dice defeat the branch predictor, so each step is a short loop over a tile, with no branch: a game
 * that is left, or that ends its turn early, throws on in vain. */
EXPORT int64_t play_quickly(const struct tables *tables, const struct holds *holds,
                            const struct landings *landings, const struct offsets *o,
                            const struct games *games, const int32_t *rows, const uint8_t *choices) {
    /* No store can change these copies, so none makes the compiler load them again. */
    const struct tables t = *tables;
    const struct holds h = *holds;
    const struct landings l = *landings;
    const struct games g = *games;
    for (int64_t first = 0; first < g.count; first += TILE) {
        int64_t count = g.count - first < TILE ? g.count - first : TILE, draws = 0;
        int64_t own[TILE], keeps[TILE] = {0}, outcomes[TILE], ends[TILE] = {0}, drawing[TILE];
        uint64_t bits[TILE];
        for (int64_t at = 0; at < count; at++) own[at] = rows[g.states[first + at]] * choice_count(&t);
        for (int64_t throw = 0; throw < t.throws; throw++) {
            uint64_t offset = o->dice[throw];
            const uint8_t *row = choices + throw * t.outcomes;
            int64_t is_last = throw == t.throws - 1, cell = (throw ? t.outcomes : 0) + 1;
            for (int64_t at = 0; at < count; at++) bits[at] = mix(g.keys[first + at] + offset);
            for (int64_t at = 0; at < count; at++) {
                outcomes[at] = throw_from(&t, &l, keeps[at], bits[at]);
                __builtin_prefetch(row + own[at] + outcomes[at]);
            }
            for (int64_t at = 0; at < count; at++) {
                int64_t hold = is_last ? 0 : row[own[at] + outcomes[at]];
                /* Once it ends, `ends` is 1 more than the game's place in offer_starts. */
                ends[at] |= (cell + outcomes[at]) & -(int64_t)((hold | ends[at]) == 0);
                if (!is_last) keeps[at] = chosen_keep(&h, outcomes[at], hold + (hold == 0));
            }
        }
        int64_t *offers = keeps, *endings = outcomes; /* These two have done their work. */
        for (int64_t at = 0; at < count; at++) {
            int64_t is_later = --ends[at] >= t.outcomes;
            offers[at] = choices[own[at] + ending_row(&t, is_later) + ends[at] - is_later * t.outcomes];
        }
        for (int64_t at = 0; at < count; at++) {
            endings[at] = t.offers[(t.offer_starts[ends[at]] + offers[at] - 1) & -(int64_t)(offers[at] > 0)];
            drawing[draws] = at;
            draws += offers[at] == 0;
        }
        for (int64_t draw = 0; draw < draws; draw++) {
            int64_t game = first + drawing[draw];
            endings[game - first] = drawn_ending(&t, g.states[game], mix(g.keys[game] + o->draw));
        }
        for (int64_t at = 0; at < count; at++)
            if (own[at]) end_turn(&t, &g, first + at, endings[at]);
    }
    return 0;
}

/* Count the legal ones among the first offers of a range. */
static inline int64_t count_legal(const struct tables *t, int64_t state, const int32_t *offers,
                                  int64_t count) {
    int64_t legal = 0;
    for (int64_t at = 0; at < count; at++) legal += is_legal(t, state, t->offers[offers[0] + at]);
    return legal;
}

/* Play a turn a decision at a time, by the choices or, with none, at random. `notes` gets, by game
 * and throw, the move's place among the legal ones where there are several. */
EXPORT int64_t play_and_note(const struct tables *t, const struct holds *h, const struct landings *l,
                             const struct offsets *o, const struct games *g, const int32_t *rows,
                             const uint8_t *choices, int16_t *notes) {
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
                place = (int64_t)(mix(g->own_keys[game] + o->choice[throw]) % (uint64_t)moves);
                hold = place < moves - holds ? 0 : moves - place;
                for (int64_t seen = 0; place < legal && seen <= place; offer++)
                    seen += is_legal(t, state, t->offers[offers[0] + offer]);
            }
            notes[game * t->throws + throw] = (int16_t)(moves > 1 ? place : -1);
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
