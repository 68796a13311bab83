/*
 * The amplitudes of heddle-events as plain C, an event at a time. REAL is double or float.
 *
 *     events_scalar PROCESS FILE
 *
 * The file holds the momenta of a few events, as doubles. Prints matrix elements each second, then
 * the element of each event.
 */
#include "events/schedule.h"

#include <stdio.h>
#include <string.h>
#include <tgmath.h>
#include <time.h>

#ifndef REAL
#define REAL double
#endif
typedef REAL real, wide;
#define ROUTINE static inline __attribute__((always_inline))
#define UNROLL _Pragma("GCC unroll 16")
#define ROLLED
#include "events/amplitudes/electroweak.h"
#include "events/amplitudes/gluons.h"

enum { MOST_POINTS = 64, BATCHES = 5 };

static Schedule schedule;
static double points[MOST_POINTS][4 * MOST_PARTICLES], elements[MOST_POINTS];
static volatile int chosen_order;

static __attribute__((noinline)) void evaluate(const Process *process, const Model *model,
                                               int count)
{
    real space[LARGE_WORKSPACE];
    for (int i = 0; i < count; i++) {
        const Point point = {points[i], 1};
        if (process->gluons) {
            elements[i] = gg_tt_gluons(space, &schedule, point, model, -1);
            chosen_order = choose_order(space, &schedule, 0.5F);
        } else {
            elements[i] = process->kind == EE_MUMU ? ee_mumu(point, model) : ww_zz(point, model);
        }
    }
}

static double now(void)
{
    struct timespec time;
    timespec_get(&time, TIME_UTC);
    return time.tv_sec + 1e-9 * time.tv_nsec;
}

/* As heddle-events bench does: the best of five batches of 50 ms. */
static double best_rate(const Process *process, const Model *model, int count)
{
    double best = 0;
    for (int batch = 0; batch < BATCHES; batch++) {
        double start = now(), seconds, done = 0;
        do {
            for (int i = 0; i < (process->gluons > 2 ? 1 : 16); i++, done += count)
                evaluate(process, model, count);
        } while ((seconds = now() - start) < 0.05);
        best = fmax(best, done / seconds);
    }
    return best;
}

int main(int argc, char **argv)
{
    const Process *process = processes;
    while (argc == 3 && process < processes + PROCESS_COUNT && strcmp(process->name, argv[1]) != 0)
        process++;
    FILE *file = argc == 3 ? fopen(argv[2], "rb") : NULL;
    if (!file || process == processes + PROCESS_COUNT) {
        fputs("usage: events_scalar " PROCESS_NAMES " FILE\n", stderr);
        return 2;
    }
    int count = 0;
    while (count < MOST_POINTS &&
           fread(points[count], 4 * sizeof(double), process->particles, file))
        count++;
    fclose(file);
    if (process->gluons)
        schedule_build(&schedule, process->gluons);
    const Model model = model_default();
    printf("%g\n", best_rate(process, &model, count));
    for (int i = 0; i < count; i++)
        printf("%.17g\n", model_factor(&model, process) * elements[i]);
    return 0;
}
