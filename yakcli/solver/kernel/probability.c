/* Solving for the probability of a win or a target, in float32. Each SIMD lane holds one lead: the
 * player's total minus the rival's, or minus the target. solve.py describes the rows. */
#include <stdlib.h>

#define REAL float
#include "turn.h"

/* A row has a chance for each lead from its lowest up. Below those it is 0, and above them 1.
 * There is room to read a vector past either end of `chances`. */
struct rows {
    const int32_t *lowest;
    const int64_t *starts;
    float *chances;
};

/* The turns to solve: each of the mover's states against each of the rival's `rivals` states. */
struct turns {
    int64_t count, rivals;
    const int32_t *states;
    const int32_t *next;  /* By state and effect. Times `rivals`, its first row in `after`. */
    const int64_t *first; /* By state: its row in `before` against the first rival. */
    int64_t stride, flip; /* With `flip`, `before` is written as the rival sees it. */
};

/* A legal ending, with its points and the first of the rows that it leads to. */
struct ending_lookup {
    int64_t ending, gain, row;
};

typedef vector unaligned __attribute__((aligned(sizeof(float))));

static inline vector read_row(const struct rows *r, int64_t row, int64_t lead, mask lanes) {
    int64_t width = r->starts[row + 1] - r->starts[row], index = lead - r->lowest[row];
    index = index < -LANES ? -LANES : index > width ? width : index;
    vector chances = *(const unaligned *)(r->chances + r->starts[row] + index);
    return choose(lanes < (lane_int)-index, all(0),
                  choose(lanes < (lane_int)(width - index), chances, all(1)));
}

static void solve_row(const struct tables *t, const struct rows *after,
                      const struct ending_lookup *lookups, int64_t count, int64_t rival,
                      const struct rows *before, int64_t row, int64_t flip, float certain,
                      vector *keeps) {
    vector *endings = keeps + t->keeps;
    int64_t width = before->starts[row + 1] - before->starts[row];
    int64_t lowest = flip ? 1 - width - before->lowest[row] : before->lowest[row];
    float *out = before->chances + before->starts[row];
    mask lanes;
    for (int lane = 0; lane < LANES; lane++) lanes[lane] = lane;
    for (int64_t index = 0; index < width; index += LANES) {
        for (const struct ending_lookup *r = lookups; r < lookups + count; r++)
            endings[r->ending] = read_row(after, r->row + rival, lowest + index + r->gain, lanes);
        solve_turn(t, endings, keeps);
        vector chance = keeps[0];
        for (int64_t lane = 0; lane < LANES && index + lane < width; lane++) {
            float own = chance[lane] < certain ? chance[lane] : 1;
            out[flip ? width - 1 - index - lane : index + lane] = flip ? 1 - own : own;
        }
    }
}

/* Compute the rows before a turn from those after it. */
EXPORT int64_t solve_rows(const struct tables *t, const struct turns *l, const struct rows *after,
                          const struct rows *before) {
    vector *keeps = aligned_alloc(sizeof(vector), (size_t)(t->keeps + t->endings) * sizeof(vector));
    struct ending_lookup *lookups = malloc((size_t)t->endings * sizeof *lookups);
    int32_t *starts = malloc((size_t)(2 * t->outcomes + 1) * sizeof *starts);
    uint16_t *offers = malloc((size_t)(t->offer_starts[2 * t->outcomes] + 1) * sizeof *offers);
    int64_t is_allocated = keeps && lookups && starts && offers;
    struct tables legal = *t;
    legal.offer_starts = starts, legal.offers = offers;
    /* What rounding turns a probability of 1 into. Results that high are stored as 1. */
    float certain = 0;
    for (int64_t index = 0; is_allocated && index < l->count; index++) {
        vector *endings = keeps + t->keeps;
        if (index == 0) {
            for (int64_t ending = 0; ending < t->endings; ending++) endings[ending] = all(1);
            solve_turn(t, endings, keeps);
            certain = keeps[0][0] < 1 ? keeps[0][0] : 1;
        }
        int64_t state = l->states[index], count = 0;
        for (int64_t ending = 0; ending < t->endings; ending++) {
            endings[ending] = is_legal(t, state, ending) ? all(0) : ILLEGAL;
            if (!is_legal(t, state, ending)) continue;
            int64_t next = l->next[index * t->effects + t->ending_effect[ending]];
            lookups[count++] =
                (struct ending_lookup){ending, gain(t, state, ending), next * l->rivals};
        }
        keep_legal_offers(t, endings, starts, offers); /* All the lanes are of this state. */
        for (int64_t rival = 0; rival < l->rivals; rival++)
            solve_row(&legal, after, lookups, count, rival, before,
                      l->first[index] + rival * l->stride, l->flip, certain, keeps);
    }
    aligned_free(keeps), free(lookups), free(starts), free(offers);
    return is_allocated ? 0 : -1;
}
