/* The solver for one turn, on SIMD vectors. Define REAL as double or float before including it.
 *
 * Given the value of each ending, it works back through the throws to the value of the turn. Each
 * lane of a vector is a separate problem: a card state in points.h, or a lead in probability.c.
 * Lanes never mix, and every sum has one order, so results do not depend on the vectors' width.
 */
#include <math.h>

#include "kernel.h"

#if defined(__AVX512F__)
#define VECTOR_BYTES 64
#elif defined(__AVX2__)
#define VECTOR_BYTES 32
#else
#define VECTOR_BYTES 16
#endif
#if VECTOR_BYTES > 16
#include <immintrin.h>
#endif

/* Compilers vectorise plain loops over lanes badly, so the vectors are written out. */
typedef REAL vector __attribute__((vector_size(VECTOR_BYTES)));
typedef __typeof__(((vector){0} > (vector){0})[0]) lane_int;
typedef lane_int mask __attribute__((vector_size(VECTOR_BYTES))); /* What a comparison gives. */
enum { LANES = VECTOR_BYTES / sizeof(REAL) };

/* Reading the lists that say which values to combine costs as much as combining them. So a file may
 * define PARTS, and each entry of its arrays is then that many vectors, which share the reading.
 * A function that returns a vector gives that of the first part. */
#ifndef PARTS
#define PARTS 1
#endif
#define EACH_PART for (int64_t part = 0; part < PARTS; part++)
enum { ENTRY_LANES = PARTS * LANES };

#define ILLEGAL all(-INFINITY)
#define UNROLLED static inline __attribute__((always_inline))

static inline vector all(REAL value) { return value - (vector){0}; }

static inline vector choose(mask where, vector then, vector otherwise) {
    return (vector)((where & (mask)then) | (~where & (mask)otherwise));
}

static inline vector greater(vector a, vector b) {
#if VECTOR_BYTES == 64
    return sizeof(REAL) == 8 ? (vector)_mm512_max_pd((__m512d)a, (__m512d)b)
                             : (vector)_mm512_max_ps((__m512)a, (__m512)b);
#elif VECTOR_BYTES == 32
    return sizeof(REAL) == 8 ? (vector)_mm256_max_pd((__m256d)a, (__m256d)b)
                             : (vector)_mm256_max_ps((__m256)a, (__m256)b);
#else
    return choose(a > b, a, b);
#endif
}

/* Raise an entry to the best of the values that a list names. Pairs halve the loop's own cost. */
static inline void raise_to_best(vector *best, const vector *values, const uint16_t *list,
                                 const uint16_t *end) {
    for (; end - list > 1; list += 2) {
        const vector *first = values + list[0] * PARTS, *second = values + list[1] * PARTS;
        EACH_PART best[part] = greater(best[part], greater(first[part], second[part]));
    }
    if (list < end) EACH_PART best[part] = greater(best[part], values[*list * PARTS + part]);
}

static inline vector best_of(const vector *values, const uint16_t *list, const uint16_t *end) {
    vector best[PARTS] = {ILLEGAL};
    raise_to_best(best, values, list, end);
    return best[0];
}

/* The best ending that an outcome offers after a throw, or ILLEGAL. */
static inline vector best_offer(const struct tables *t, const vector *endings, int64_t throw,
                                int64_t outcome) {
    const int32_t *range = offer_range(t, throw, outcome);
    return best_of(endings, t->offers + range[0], t->offers + range[1]);
}

/* Write the lists of offers again, without those whose ending is illegal in the first lane. */
static inline void keep_legal_offers(const struct tables *t, const vector *endings,
                                     int32_t *restrict starts, uint16_t *restrict kept) {
    const uint16_t *offers = t->offers;
    starts[0] = 0;
    for (int64_t list = 0, count = 0; list < 2 * t->outcomes; starts[++list] = (int32_t)count) {
        /* The first throw's lists are then never read. */
        if (list < t->outcomes && t->throws > 1 && !t->first_throw_differs) continue;
#pragma GCC unroll 4
        for (int64_t index = t->offer_starts[list], end = t->offer_starts[list + 1]; index < end;
             index++) {
            kept[count] = offers[index];
            count += endings[offers[index] * PARTS][0] > -INFINITY;
        }
    }
}

/* The value of the draw: the mean over those of its endings that are legal. */
static inline vector draw_value(const struct tables *t, const vector *endings) {
    vector sum = {0}, count = {0};
    for (int64_t draw = 0; draw < t->boxes; draw++) {
        vector value = endings[t->drawn_endings[draw] * PARTS];
        sum += choose(value > ILLEGAL, value, all(0));
        count += choose(value > ILLEGAL, all(1), all(0));
    }
    return sum / greater(count, all(1));
}

/* Given the outcomes' values, set each keep to the mean of the keeps that are one die larger. */
UNROLLED void mean_over_faces(const struct tables *t, vector *keeps, int64_t sides) {
    const uint16_t *larger = t->larger;
    for (int64_t keep = first_outcome(t) - 1; keep >= 0; keep--) {
        vector sum[PARTS];
        EACH_PART sum[part] = keeps[larger[keep * sides] * PARTS + part];
#pragma GCC unroll 6
        for (int64_t face = 1; face < sides; face++)
            EACH_PART sum[part] += keeps[larger[keep * sides + face] * PARTS + part];
        EACH_PART keeps[keep * PARTS + part] = sum[part] * ((REAL)1 / (REAL)sides);
    }
}

static inline void mean_over_throws(const struct tables *t, vector *keeps) {
    if (t->sides == 6) mean_over_faces(t, keeps, 6); /* The same code, with its loop unrolled. */
    else mean_over_faces(t, keeps, t->sides);
}

/* Set each keep to the best value within it: its own, or the best of a keep one die smaller. */
static inline void best_keep_within(const struct tables *t, vector *keeps) {
    enum { USUAL_LINKS = 5 }; /* A loop with a fixed bound is unrolled, which is much faster. */
    const int32_t *starts = t->smaller_starts;
    const uint16_t *lists = t->smaller;
    for (int64_t keep = 0, count = t->keeps; keep < count; keep++) {
        const uint16_t *smaller = lists + starts[keep];
        int64_t links = starts[keep + 1] - starts[keep];
        vector best[PARTS];
        EACH_PART best[part] = keeps[keep * PARTS + part];
#pragma GCC unroll 5
        for (int64_t link = 0; link < USUAL_LINKS; link++) {
            if (link == links) break;
            EACH_PART best[part] = greater(best[part], keeps[smaller[link] * PARTS + part]);
        }
        if (links > USUAL_LINKS) raise_to_best(best, keeps, smaller + USUAL_LINKS, smaller + links);
        EACH_PART keeps[keep * PARTS + part] = best[part];
    }
}

/* From the value of each ending, leave that of a turn with best play in the first of `keeps`. */
static inline void solve_turn(const struct tables *t, const vector *endings, vector *keeps) {
    vector *outcomes = keeps + first_outcome(t) * PARTS, draw[PARTS], best[PARTS], sum[PARTS] = {0};
    EACH_PART draw[part] = draw_value(t, endings + part);
    for (int64_t outcome = 0; outcome < t->outcomes; outcome++) {
        const int32_t *range = offer_range(t, t->throws - 1, outcome);
        EACH_PART best[part] = ILLEGAL;
        raise_to_best(best, endings, t->offers + range[0], t->offers + range[1]);
        EACH_PART {
            outcomes[outcome * PARTS + part] = choose(best[part] > ILLEGAL, best[part], draw[part]);
        }
    }
    for (int64_t throws = 1; throws < t->throws; throws++) {
        mean_over_throws(t, keeps);
        best_keep_within(t, keeps);
    }
    for (int64_t outcome = 0; outcome < t->outcomes; outcome++) {
        const int32_t *range = offer_range(t, 0, outcome);
        EACH_PART best[part] = outcomes[outcome * PARTS + part];
        if (t->first_throw_differs)
            raise_to_best(best, endings, t->offers + range[0], t->offers + range[1]);
        EACH_PART sum[part] += best[part] * (REAL)t->outcome_chances[outcome];
    }
    EACH_PART keeps[part] = sum[part];
}
