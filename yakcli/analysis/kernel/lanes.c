/* The turn in float32, for lanes that the caller fills: the points still needed, or a lead. */
#include <stdlib.h>

#define REAL float
#include "turn.h"

/* From the worths by ending and lane (minus infinity if illegal), the turn's worth by lane. */
EXPORT int64_t solve_lanes(const struct tables *t, const float *worths, int64_t count, float *out) {
    vector *keeps = aligned_alloc(sizeof(vector), (size_t)(t->keeps + t->endings) * sizeof(vector));
    if (!keeps) return -1;
    vector *endings = keeps + t->keeps;
    for (int64_t at = 0; at < count; at += LANES) {
        for (int64_t ending = 0; ending < t->endings; ending++)
            for (int64_t lane = 0; lane < LANES; lane++)
                endings[ending][lane] = at + lane < count ? worths[ending * count + at + lane] : 0;
        vector worth = turn_worth(t, endings, keeps);
        for (int64_t lane = 0; lane < LANES && at + lane < count; lane++)
            out[at + lane] = worth[lane];
    }
    free(keeps);
    return 0;
}
