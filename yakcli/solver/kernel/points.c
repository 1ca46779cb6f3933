/* Solving for expected points, in float64. Each SIMD lane holds one card state. */
#define PARTS (VECTOR_BYTES < 64 ? 8 : 4) /* With more, they overflow the registers or the cache. */
#include "points.h"

/* Find the boxes that some of these states may fill, and deactivate the endings of other boxes. */
static void narrow_endings(const struct tables *t, const int32_t *states, int64_t count,
                           int32_t *boxes, struct work *w) {
    memset(boxes, 0, (size_t)t->conditions * sizeof *boxes);
    for (int64_t index = 0; index < count; index++)
        for (int64_t condition = 0; condition < t->conditions; condition++)
            boxes[condition] |= condition_boxes(t, states[index])[condition];
    w->active_end = w->active;
    for (int64_t ending = 0; ending < t->endings; ending++) {
        int is_active = may_fill(t, boxes, ending);
        EACH_PART w->endings[ending * PARTS + part] = is_active ? all(0) : ILLEGAL;
        *w->active_end = (uint16_t)ending;
        w->active_end += is_active;
    }
}

/* Compute future[state] for each of the states, from that of the states after them.
 * It is fastest when neighbouring states have the same open boxes, since fewer offers are legal. */
EXPORT int64_t solve_states(const struct tables *t, const int32_t *states, int64_t count,
                            double *future) {
    enum { GROUP = 256 };
    struct work w;
    int32_t *boxes = malloc((size_t)t->conditions * sizeof *boxes);
    int32_t *starts = malloc((size_t)(2 * t->outcomes + 1) * sizeof *starts);
    uint16_t *offers = malloc((size_t)(t->offer_starts[2 * t->outcomes] + 1) * sizeof *offers);
    int64_t is_allocated = allocate(t, &w) && boxes && starts && offers;
    struct tables narrow = *t;
    narrow.offer_starts = starts, narrow.offers = offers;
    for (int64_t index = 0; is_allocated && index < count; index += ENTRY_LANES) {
        if (index % GROUP == 0) {
            narrow_endings(t, states + index, count - index < GROUP ? count - index : GROUP, boxes,
                           &w);
            keep_legal_offers(t, w.endings, starts, offers);
        }
        evaluate_endings(t, states + index, count - index, future, &w);
        solve_turn(&narrow, w.endings, w.keeps);
        for (int64_t lane = 0; lane < ENTRY_LANES && index + lane < count; lane++)
            future[states[index + lane]] = w.keeps[lane / LANES][lane % LANES];
    }
    aligned_free(w.best), free(boxes), free(starts), free(offers);
    return is_allocated ? 0 : -1;
}
