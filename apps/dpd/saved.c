/* Checkpoints. The parts are a Progress, the planes of each axis, and the beads in any order. */
#include "dpd/saved.h"
#include "dpd/ranks.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { VERSION = 1 };

typedef struct {
    int64_t step, log_sizes[LOGS], ranks[3];
    double bond_halo;
    Sample last;
    Averages averages;
} Progress;

/* Of all that gives the stored beads their meaning. Forces and the run's length may change. */
static json_int_t fingerprint(const System *system)
{
    uLong sum = crc32(0, (const Bytef *)system->box, sizeof system->box);
    for (int i = 0; i < system->species_count; i++) {
        int64_t facts[] = {system->species[i].free_beads, system->species[i].frozen};
        sum = crc32(sum, (const Bytef *)facts, sizeof facts);
    }
    for (int i = 0; i < system->molecule_count; i++) {
        const Molecule *molecule = &system->molecules[i];
        for (int site = 0; site < molecule->size; site++) {
            int64_t facts[] = {molecule->count, site, molecule->sites[site].species};
            sum = crc32(sum, (const Bytef *)facts, sizeof facts);
        }
    }
    return (json_int_t)sum;
}

static size_t size_of(const System *system, json_int_t planes)
{
    return sizeof(Progress) + planes * sizeof(int64_t) + system->beads * sizeof(Bead);
}

static void put_beads(const Bead *beads, int count, void *file)
{
    checkpoint_put(file, beads, count * sizeof *beads);
}

void saved_write(Run *run, const char *path)
{
    const Bricks *bricks = &run->engine->bricks;
    const int *ranks = bricks->ranks;
    Progress progress = {.step = run->engine->step,
                         .ranks = {ranks[0], ranks[1], ranks[2]},
                         .bond_halo = bricks->bond_halo,
                         .last = *run_measure(run),
                         .averages = run->averages};
    memcpy(progress.log_sizes, run->log_sizes, sizeof run->log_sizes);
    CheckpointFile file;
    if (ranks_is_first()) {
        int planes = ranks[0] + ranks[1] + ranks[2];
        json_t *state = json_pack("{s:I, s:I, s:i, s:b, s:I}", "step", (json_int_t)progress.step,
                                  "system", fingerprint(run->system), "planes", planes, "double",
                                  run->engine->options.is_double, "seed",
                                  (json_int_t)run->system->control.seed);
        file = checkpoint_begin(path, VERSION, state, size_of(run->system, planes));
        checkpoint_put(&file, &progress, sizeof progress);
        for (int axis = 0; axis < 3; axis++)
            checkpoint_put(&file, bricks->planes[axis], ranks[axis] * sizeof(int64_t));
    }
    engine_gather(run->engine, put_beads, &file);
    if (ranks_is_first())
        checkpoint_end(&file);
}

static json_int_t member(const json_t *state, const char *name)
{
    return json_integer_value(json_object_get(state, name));
}

json_t *saved_check(const char *path, const System *system)
{
    json_t *state = checkpoint_read_state(path, VERSION);
    if (member(state, "system") != fingerprint(system))
        app_fail("%s is of another system: the box, the species or the molecules differ", path);
    return state;
}

void saved_choices(const json_t *state, int *is_double, int64_t *seed)
{
    int64_t choices[] = {json_is_true(json_object_get(state, "double")), member(state, "seed")};
    ranks_broadcast(choices, sizeof choices);
    *is_double = (int)choices[0];
    *seed = choices[1];
}

static void get_for_all(CheckpointFile *file, void *data, size_t bytes)
{
    if (ranks_is_first())
        checkpoint_get(file, data, bytes);
    ranks_broadcast(data, bytes);
}

/* With the same bricks, the run goes on with the same bits. */
static void restore_bricks(CheckpointFile *file, const Progress *progress, Bricks *bricks)
{
    bool is_same = bricks->bond_halo <= progress->bond_halo;
    for (int axis = 0; axis < 3; axis++)
        is_same &= progress->ranks[axis] == bricks->ranks[axis];
    for (int axis = 0; axis < 3; axis++) {
        size_t bytes = progress->ranks[axis] * sizeof(int64_t);
        int64_t *planes = app_allocate(bytes, 1);
        get_for_all(file, planes, bytes);
        if (is_same) {
            memcpy(bricks->planes[axis], planes, bytes);
            memcpy(bricks->goals[axis], planes, bytes);
            bricks->bond_halo = progress->bond_halo;
        }
        free(planes);
    }
    bricks_settle(bricks);
}

void saved_restore(Run *run, const char *path, const json_t *state)
{
    CheckpointFile file;
    if (ranks_is_first())
        file = checkpoint_open(path, size_of(run->system, member(state, "planes")));
    Progress progress;
    get_for_all(&file, &progress, sizeof progress);
    run->engine->step = run->last_step = progress.step;
    run->last = progress.last;
    run->averages = progress.averages;
    memcpy(run->log_sizes, progress.log_sizes, sizeof run->log_sizes);
    restore_bricks(&file, &progress, &run->engine->bricks);
    Bead *beads = app_allocate(BATCH, sizeof *beads);
    for (int64_t left = run->system->beads; left > 0; left -= BATCH) {
        int count = left < BATCH ? left : BATCH;
        get_for_all(&file, beads, count * sizeof *beads);
        engine_add(beads, count, run->engine);
    }
    free(beads);
    if (ranks_is_first())
        checkpoint_close(&file);
}
