/* Times heddle-tridiag's default method against the peers it is linked with, and compares answers.
 */
#include "peers.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

static Arrays create(size_t systems, size_t size, TridiagLayout layout)
{
    Arrays host =
        arrays_create((TridiagProblem){.size = size, .systems = systems, .layout = layout});
    arrays_randomise(&host, 1);
    /* The peers want zeros outside the matrix, and that is how an equation is read. */
    for (size_t system = 0; system < systems; system++) {
        arrays_set(&host, system, 0, arrays_equation(&host, system, 0));
        arrays_set(&host, system, size - 1, arrays_equation(&host, system, size - 1));
    }
    return host;
}

static double time_own(Arrays *host)
{
    Job job = job_create(host);
    double seconds = device_time(job_launch, &job);
    device_download(host->arrays.x, job.arrays.x, host->bytes);
    job_free(&job);
    return seconds;
}

/* The largest over all systems, in epsilons of each one's largest unknown. */
static double difference(const Arrays *own, const Arrays *peer)
{
    double worst = 0;
    for (size_t system = 0; system < own->problem.systems; system++) {
        double gap = 0, largest = 0;
        for (size_t row = 0; row < own->problem.size; row++) {
            double x = arrays_unknown(peer, system, row), y = arrays_unknown(own, system, row);
            gap = isnan(x - y) ? INFINITY : fmax(gap, fabs(x - y));
            largest = fmax(largest, fabs(x));
        }
        worst = fmax(worst, gap / largest / DBL_EPSILON);
    }
    return worst;
}

static void compare(size_t systems, size_t size, const Peer *peer)
{
    Arrays own = create(systems, size, systems > 1 ? TRIDIAG_TILED : TRIDIAG_CONSECUTIVE);
    Arrays other = create(systems, size, peer->layout);
    double alike = time_own(&other), best = time_own(&own), seconds = peer->time(&other);
    double gap = difference(&own, &other);
    printf("%7zu %9zu  %-22s %9.4f %9.4f %6.2f %9.4f %6.2f %6.1f\n", systems, size, peer->name,
           1e3 * seconds, 1e3 * best, seconds / best, 1e3 * alike, seconds / alike, gap);
    fflush(stdout);
    if (!(gap <= 100))
        app_fail("the solutions differ by more than 100 eps");
    arrays_free(&own);
    arrays_free(&other);
}

int main(int argc, char **argv)
{
    app_start("bench-tridiag");
    long long count = USUAL_SHAPES;
    const Option options[] = {
        OPTION_INTEGER("shapes", "N", &count, 1, USUAL_SHAPES, "time only the first few"),
        OPTION_END};
    options_parse(&(Command){"Times a peer, then Heddle in its best layout and in the peer's.\n",
                             options, "  make bench-tridiag BENCH_FLAGS=--shapes=1\n", 0},
                  argc, argv);
    printf("Device: %s\n%7s %9s  %-22s %9s %9s %6s %9s %6s %6s\n", device_name(), "Systems", "Size",
           "Peer", "Peer, ms", "Best, ms", "Ratio", "Alike, ms", "Ratio", "eps");
    for (int i = 0; i < count; i++)
        for (const Peer *peer = peers; peer->name; peer++)
            if (usual_shapes[i].systems > 1 ? peer->takes_batch : peer->takes_one)
                compare(usual_shapes[i].systems, usual_shapes[i].size, peer);
    return app_finish(0);
}
