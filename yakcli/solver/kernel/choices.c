/* Choosing the best moves for expected points. Each SIMD lane holds one card state. */
#include "points.h"

typedef uint64_t bytes __attribute__((vector_size(VECTOR_BYTES)));

/* Count the listed values from the first that reaches the floor to the end; 0 if none does. */
static inline mask count_from_first(const vector *values, const uint16_t *list, const uint16_t *end,
                                    vector floor) {
    vector best = ILLEGAL;
    mask count = {0};
    for (; end - list > 1; list += 2) { /* In pairs, which halves the cost of the loop itself. */
        vector first = greater(best, values[list[0]]);
        best = greater(first, values[list[1]]);
        count -= (first >= floor) + (best >= floor); /* True is -1. */
    }
    return list < end ? count - (greater(best, values[*list]) >= floor) : count;
}

/* Write a row of each lane's choices. The bytes of eight outcomes are packed into one store. */
static void store(const struct tables *t, const mask *chosen, uint8_t *row, int64_t count) {
    int64_t outcome = 0, outcomes = t->outcomes, stride = choice_count(t);
    if (count > LANES) count = LANES;
    for (; __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ && outcome + 8 <= outcomes; outcome += 8) {
        bytes packed = {0};
        for (int index = 0; index < 8; index++)
            packed |= (bytes)chosen[outcome + index] << 8 * index;
        for (int64_t lane = 0; lane < count; lane++)
            memcpy(row + lane * stride + outcome, (uint64_t *)&packed + lane, 8);
    }
    for (; outcome < outcomes; outcome++)
        for (int64_t lane = 0; lane < count; lane++)
            row[lane * stride + outcome] = (uint8_t)chosen[outcome][lane];
}

/* Write the choice of offer after a throw, and leave the value of ending there in w->ends. */
static void choose_offers(const struct tables *t, const struct work *w, int64_t throw, double tie,
                          uint8_t *choices, int64_t count) {
    vector draw = draw_value(t, w->endings);
    for (int64_t outcome = 0; outcome < t->outcomes; outcome++) {
        const int32_t *range = offer_range(t, throw, outcome);
        vector best = best_offer(t, w->endings, throw, outcome);
        mask rest =
            count_from_first(w->endings, t->offers + range[0], t->offers + range[1], best - tie);
        w->chosen[outcome] = (range[1] - range[0] + 1 - rest) & (best > ILLEGAL) & (rest > 0);
        w->ends[outcome] = choose(best > ILLEGAL, best, draw);
    }
    store(t, w->chosen, choices + ending_row(t, throw), count);
}

/* Write each state's choices: the first move within `tie` of the best, endings before holds.
 * With no future, only this turn's points count. */
EXPORT int64_t choose_moves(const struct tables *t, const struct holds *h, const int32_t *states,
                            int64_t count, const double *future, double tie, uint8_t *choices) {
    struct work w;
    if (!allocate(t, &w)) return -1;
    size_t outcome_bytes = (size_t)t->outcomes * sizeof(vector);
    for (int64_t index = 0; index < count; index += LANES, choices += LANES * choice_count(t)) {
        evaluate_endings(t, states + index, count - index, future, &w);
        choose_offers(t, &w, t->throws - 1, tie, choices, count - index);
        memcpy(w.best + first_outcome(t), w.ends, outcome_bytes);
        for (int64_t throw = t->throws - 2; throw >= 0; throw--) {
            if (throw == 0 && t->first_throw_differs)
                choose_offers(t, &w, 0, tie, choices, count - index);
            mean_over_throws(t, w.best);
            memcpy(w.keeps, w.best, (size_t)t->keeps * sizeof(vector));
            best_keep_within(t, w.best);
            for (int64_t outcome = 0; outcome < t->outcomes; outcome++) {
                const uint16_t *list = h->keeps + h->starts[outcome];
                const uint16_t *end = h->keeps + h->starts[outcome + 1];
                /* A byte has no room for holding all of 8 dice. */
                if (end - list > UINT8_MAX) list++;
                vector floor = w.best[first_outcome(t) + outcome] - tie;
                mask goes_on = w.ends[outcome] < floor;
                w.chosen[outcome] = count_from_first(w.keeps, list, end, floor) & goes_on;
            }
            store(t, w.chosen, choices + throw * t->outcomes, count - index);
        }
    }
    aligned_free(w.best);
    return 0;
}
