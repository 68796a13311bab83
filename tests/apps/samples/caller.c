/* A plain C program that calls the tridiagonal library, in each layout and with each method. */
#include <heddle_tridiag.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIZE = 18, SYSTEMS = 35, ROOM = SIZE * 64, PIVOTS = 3, SINGULAR = 33, POISONED = 34 };

#define EXPECT(condition) expect(condition, __LINE__)

static void expect(int condition, int line)
{
    if (!condition) {
        fprintf(stderr, "caller.c:%d: not as expected\n", line);
        exit(1);
    }
}

/* The solution is x[i] = i + system. What lies outside the matrix is NaN. */
static void solve_mixed_batch(const TridiagProblem *problem)
{
    static double a[ROOM], b[ROOM], c[ROOM], d[ROOM], x[ROOM];
    for (int system = 0; system < SYSTEMS; system++) {
        for (int i = 0; i < SIZE; i++) {
            size_t at = tridiag_index(problem, system, i);
            int sides = (i > 0) + (i < SIZE - 1);
            a[at] = i > 0 ? 1 : NAN;
            c[at] = i < SIZE - 1 ? 1 : NAN;
            b[at] = system == PIVOTS ? 0 : system == SINGULAR ? -sides : 4;
            d[at] = (b[at] + sides) * (i + system) + (i == 0) - (i == SIZE - 1);
        }
    }
    d[tridiag_index(problem, POISONED, 5)] = INFINITY;
    TridiagOutcome outcomes[SYSTEMS];
    EXPECT(tridiag_solve(problem, &(TridiagArrays){a, b, c, d, x}, outcomes) == TRIDIAG_SINGULAR);
    EXPECT(outcomes[SINGULAR].status == TRIDIAG_SINGULAR);
    EXPECT(outcomes[POISONED].status == TRIDIAG_NOT_FINITE);
    for (int system = 0; system < SYSTEMS; system++) {
        EXPECT(outcomes[system].pivoted == (system == PIVOTS));
        for (int i = 0; i < SIZE; i++) {
            double error = x[tridiag_index(problem, system, i)] - (i + system);
            EXPECT(system < SINGULAR ? fabs(error) < 1e-12 : isnan(error));
        }
    }
}

int main(void)
{
    TridiagProblem problem = {.size = SIZE, .systems = SYSTEMS};
    for (problem.layout = 0; problem.layout <= TRIDIAG_TILED; problem.layout++)
        for (problem.method = 0; problem.method <= TRIDIAG_PCR; problem.method++)
            solve_mixed_batch(&problem);
    TridiagPlan *plan;
    EXPECT(tridiag_plan_create(&(TridiagProblem){.systems = 1}, &plan) == TRIDIAG_INVALID);
    EXPECT(tridiag_plan_create(&(TridiagProblem){.size = -1, .systems = 9}, &plan) ==
           TRIDIAG_INVALID);
    EXPECT(tridiag_solve(&(TridiagProblem){.size = 1, .systems = 1}, &(TridiagArrays){0}, NULL) ==
           TRIDIAG_INVALID);
    puts("all as expected");
    return 0;
}
