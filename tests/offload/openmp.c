/* OpenMP's constructs on the device. Only the last two kernels need libgomp's own teams. */
#include <math.h>
#include <omp.h>
#include <stdio.h>

enum { COUNT = 10007 };
static int failures;

#define EXPECT(holds) (void)((holds) || (failures++, printf("FAIL at line %d\n", __LINE__)))

#pragma omp declare target
static int offset = 1;
__attribute__((noinline)) static int place(void)
{
    return offset + 10 * omp_get_team_num() + omp_get_thread_num();
}
#pragma omp end declare target

static void loops(void)
{
    static float x[COUNT];
    double sum = 0;
    int most = 0, on_host = 1;
#pragma omp target teams distribute parallel for simd map(from : x)
    for (int i = 0; i < COUNT; i++)
        x[i] = sqrtf((float)(i * i));
#pragma omp target teams distribute parallel for reduction(+ : sum) reduction(max : most) \
    map(to : x) map(tofrom : on_host)
    for (int i = 0; i < COUNT; i++) {
        sum += roundf(x[i]);
        most = i > most ? i : most;
        if (i == 77)
            on_host = omp_is_initial_device();
    }
    EXPECT(sum == COUNT * (COUNT - 1.0) / 2 && most == COUNT - 1 && !on_host);
}

static void numbers(void)
{
    int places[3][4] = {0}, nested = 0;
#pragma omp target teams num_teams(3) map(places, nested)
#pragma omp parallel num_threads(4)
    {
#pragma omp parallel num_threads(2)
#pragma omp atomic
        nested += omp_get_num_threads();
        places[omp_get_team_num()][omp_get_thread_num()] =
            100 * omp_get_num_teams() * omp_get_num_threads() + place();
    }
    for (int i = 0; i < 12; i++)
        EXPECT(places[i / 4][i % 4] == 1201 + i / 4 * 10 + i % 4);
    EXPECT(nested == 12);

    int teams = 0, sum = 0;
#pragma omp target teams num_teams(301) reduction(+ : teams, sum)
    teams++, sum += omp_get_team_num() + omp_get_num_teams();
    EXPECT(teams == 301 && sum == 301 * 451);
}

/* The second loop reads what other threads write in the first. */
static void barriers(void)
{
    int first[64], sum = 0, singles = 0;
#pragma omp target parallel map(alloc : first) map(sum, singles)
    {
#pragma omp for
        for (int i = 0; i < 64; i++)
            first[i] = i;
#pragma omp single
        singles++;
#pragma omp for reduction(+ : sum)
        for (int i = 0; i < 64; i++)
            sum += first[63 - i] * i;
    }
    EXPECT(sum == 41664 && singles == 1);
}

static void whole_teams(void)
{
    int mine[4] = {0}, next[4] = {0}, sum = 0;
#pragma omp target parallel num_threads(4) map(mine, next)
    {
        mine[omp_get_thread_num()] = place();
#pragma omp barrier
        next[omp_get_thread_num()] = mine[(omp_get_thread_num() + 1) % 4];
    }
    EXPECT(next[0] == 2 && next[3] == 1);
#pragma omp target parallel for schedule(dynamic) reduction(+ : sum)
    for (int i = 0; i < 100; i++)
        sum += i;
    EXPECT(sum == 4950);
}

int main(void)
{
    loops();
    numbers();
    barriers();
    whole_teams();
    return failures != 0;
}
