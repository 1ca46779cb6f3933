/* The expected points of a turn's endings and keeps, in float64. Each lane holds one card state. */
#include <stdlib.h>
#include <string.h>

#define REAL double
#include "turn.h"

/* Scratch space. `keeps` and `best` are by keep, `endings` by ending, `ends` and `chosen` by
 * outcome, `ahead` by effect, and `bonus` and `boxes` by condition. */
struct work {
    vector *keeps, *best, *endings, *ends, *ahead, *bonus;
    mask *boxes, *chosen;
    uint16_t *active, *active_end; /* The endings to evaluate. The others stay illegal. */
};

static inline int allocate(const struct tables *t, struct work *w) {
    int64_t entries = 2 * t->keeps + t->endings + 2 * t->outcomes + t->effects + 2 * t->conditions;
    int64_t vectors = entries * PARTS + t->endings / 8 + 1; /* The rest is for `active`. */
    w->best = aligned_alloc(sizeof(vector), (size_t)vectors * sizeof(vector));
    if (!w->best) return 0;
    w->keeps = w->best + t->keeps * PARTS;
    w->endings = w->keeps + t->keeps * PARTS;
    w->ends = w->endings + t->endings * PARTS;
    w->ahead = w->ends + t->outcomes * PARTS;
    w->bonus = w->ahead + t->effects * PARTS;
    w->boxes = (mask *)(w->bonus + t->conditions * PARTS);
    w->chosen = w->boxes + t->conditions * PARTS;
    /* Only these are read without being written, when an effect's box is full in every lane. */
    memset(w->ahead, 0, (size_t)(t->effects * PARTS) * sizeof(vector));
    w->active = w->active_end = (uint16_t *)(w->chosen + t->outcomes * PARTS);
    for (int64_t ending = 0; ending < t->endings; ending++) *w->active_end++ = (uint16_t)ending;
    return 1;
}

/* Sum each ending's points, bonuses and future value. Spare lanes repeat the last state. */
static inline void evaluate_endings(const struct tables *tables, const int32_t *states,
                                    int64_t count, const double *future, const struct work *w) {
    /* A local copy cannot be aliased, so the compiler does not reload it after each store. */
    const struct tables copy = *tables, *t = &copy;
    int64_t state[ENTRY_LANES], row[ENTRY_LANES], any_open = 0;
    for (int64_t lane = 0; lane < ENTRY_LANES; lane++) {
        any_open |= state[lane] = states[lane < count ? lane : count - 1];
        row[lane] = effect_row(t, state[lane]);
        for (int64_t condition = 0; condition < t->conditions; condition++) {
            int64_t place = condition * PARTS + lane / LANES;
            w->boxes[place][lane % LANES] = condition_boxes(t, state[lane])[condition];
            w->bonus[place][lane % LANES] = condition_bonus(t, state[lane])[condition];
        }
    }
    for (int64_t effect = 0; effect < t->effects; effect++) {
        if (!(any_open & t->effect_box[effect])) continue; /* Illegal in every lane. */
        double *ahead = (double *)(w->ahead + effect * PARTS);
        for (int64_t lane = 0; lane < ENTRY_LANES; lane++) {
            /* A full box reads state 0 instead, which no other thread is writing. */
            int64_t is_open = (state[lane] & t->effect_box[effect]) != 0;
            int64_t after = state_after(t, state[lane], row[lane], effect) & -is_open;
            ahead[lane] = t->effect_bonus[row[lane] + effect] + (future ? future[after] : 0);
        }
    }
    for (const uint16_t *active = w->active, *end = w->active_end; active < end; active++) {
        int64_t ending = *active, effect = t->ending_effect[ending];
        int64_t condition = t->ending_condition[ending], box = t->effect_box[effect];
        double points = t->ending_points[ending];
        EACH_PART {
            int64_t place = condition * PARTS + part;
            vector value = w->ahead[effect * PARTS + part] + points + w->bonus[place];
            mask is_allowed = (w->boxes[place] & box) != 0;
            w->endings[ending * PARTS + part] = choose(is_allowed, value, ILLEGAL);
        }
    }
}

/* From w->endings, write the value of throwing from each keep. `levels` gets a row of keeps for
 * each throw but the last: the first row is for the decision after the first throw.
 * PARTS must be 1. */
static inline void evaluate_keeps(const struct tables *t, const struct work *w, vector *levels) {
    vector draw = draw_value(t, w->endings);
    for (int64_t outcome = 0; outcome < t->outcomes; outcome++) {
        vector best = best_offer(t, w->endings, t->throws - 1, outcome);
        w->best[first_outcome(t) + outcome] = choose(best > ILLEGAL, best, draw);
    }
    for (int64_t throw = t->throws - 2; throw >= 0; throw--) {
        mean_over_throws(t, w->best);
        memcpy(levels + throw * t->keeps, w->best, (size_t)t->keeps * sizeof(vector));
        if (throw > 0) best_keep_within(t, w->best);
    }
}
