/* The table of statistics, the trajectory, and a CONFIG to start from. */
#include "dpd/results.h"
#include "dpd/ranks.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { USUAL_STATS = 100 };

static void flush_log(const Results *results, int log)
{
    if (results->logs[log] && (fflush(results->logs[log]) || ferror(results->logs[log])))
        app_fail("cannot write %s: %s", results->paths[log], strerror(errno));
}

/* Returns whether it starts empty. */
static bool open_log(Results *results, int log, const char *name, int64_t kept)
{
    char *path = results->paths[log] = app_format("%s/%s", results->folder, name);
    struct stat status;
    if (stat(path, &status) || status.st_size < kept)
        kept = 0;
    results->logs[log] = fopen(path, kept ? "a" : "w");
    if (!results->logs[log] || (kept && ftruncate(fileno(results->logs[log]), kept)))
        app_fail("cannot write %s: %s", path, strerror(errno));
    return !kept;
}

Results results_open(const Run *run, const char *folder)
{
    Results results = {.folder = folder};
    if (!folder || !ranks_is_first())
        return results;
    if (open_log(&results, LOG_TABLE, "statistics.csv", run->log_sizes[LOG_TABLE])) {
        fputs("step,time", results.logs[LOG_TABLE]);
        for (int i = 0; i < QUANTITIES; i++)
            fprintf(results.logs[LOG_TABLE], ",%s", quantity_names[i]);
        fputc('\n', results.logs[LOG_TABLE]);
    }
    if (run->system->control.frames_every)
        open_log(&results, LOG_FRAMES, "trajectory.lammpstrj", run->log_sizes[LOG_FRAMES]);
    return results;
}

typedef struct {
    const System *system;
    FILE *stream;
} Writer;

static void write_atoms(const Bead *beads, int count, void *context)
{
    const Writer *writer = context;
    const System *system = writer->system;
    for (const Bead *bead = beads; bead < beads + count; bead++) {
        const Molecule *molecule = system_molecule_of(system, bead->id);
        long long number =
            molecule ? molecule->first_number + (bead->id - molecule->first_id) / molecule->size + 1
                     : 0;
        fprintf(writer->stream, "%lld %lld %d %.4f %.4f %.4f", (long long)bead->id + 1, number,
                (int)TAG_SPECIES(bead->tag) + 1, bead->place[0] * system->box[0],
                bead->place[1] * system->box[1], bead->place[2] * system->box[2]);
        for (int level = 1; level <= system->control.frame_level; level++) {
            const double *vector = level == 1 ? bead->velocity : bead->force;
            fprintf(writer->stream, " %.6g %.6g %.6g", vector[0], vector[1], vector[2]);
        }
        fputc('\n', writer->stream);
    }
}

static void write_frame(const Results *results, Run *run)
{
    static const char *const columns[] = {"", " vx vy vz", " vx vy vz fx fy fz"};
    const System *system = run->system;
    Writer writer = {system, results->logs[LOG_FRAMES]};
    run_check(run);
    if (writer.stream)
        fprintf(writer.stream,
                "ITEM: TIMESTEP\n%lld\nITEM: NUMBER OF ATOMS\n%lld\nITEM: BOX BOUNDS pp pp pp\n"
                "0 %.15g\n0 %.15g\n0 %.15g\nITEM: ATOMS id mol type x y z%s\n",
                (long long)run->engine->step, (long long)system->beads, system->box[0],
                system->box[1], system->box[2], columns[system->control.frame_level]);
    engine_gather(run->engine, write_atoms, &writer);
    flush_log(results, LOG_FRAMES);
}

static void write_row(const Results *results, Run *run)
{
    const Sample *sample = run_measure(run);
    FILE *stream = results->logs[LOG_TABLE];
    if (!stream)
        return;
    fprintf(stream, "%lld,%.12g", (long long)run->engine->step,
            run->engine->step * run->system->control.dt);
    for (int i = 0; i < QUANTITIES; i++)
        fprintf(stream, ",%.12g", sample->of[i]);
    fputc('\n', stream);
    flush_log(results, LOG_TABLE);
}

void results_record(Results *results, Run *run)
{
    const Control *control = &run->system->control;
    int64_t since = run->engine->step - control->frames_from;
    if (!results->folder)
        return;
    if (run_is_at(run, control->stats_every ? control->stats_every : USUAL_STATS))
        write_row(results, run);
    if (control->frames_every && since >= 0 && since % control->frames_every == 0)
        write_frame(results, run);
}

void results_note_sizes(Results *results, Run *run)
{
    for (int log = 0; log < LOGS; log++) {
        struct stat status;
        flush_log(results, log);
        if (results->logs[log] && !fstat(fileno(results->logs[log]), &status))
            run->log_sizes[log] = status.st_size;
    }
}

static void write_entries(const Bead *beads, int count, void *context)
{
    const Writer *writer = context;
    const System *system = writer->system;
    double origin = system->control.corner_origin ? 0 : 0.5;
    for (const Bead *bead = beads; bead < beads + count; bead++) {
        const double *x = bead->place, *v = bead->velocity, *f = bead->force, *box = system->box;
        fprintf(writer->stream,
                "%s %lld\n%.15g %.15g %.15g\n%.15g %.15g %.15g\n%.15g %.15g %.15g\n",
                system->species[TAG_SPECIES(bead->tag)].name, (long long)bead->id + 1,
                (x[0] - origin) * box[0], (x[1] - origin) * box[1], (x[2] - origin) * box[2], v[0],
                v[1], v[2], f[0], f[1], f[2]);
    }
}

static void write_config(Run *run, const char *path)
{
    const System *system = run->system;
    Writer writer = {system, ranks_is_first() ? output_open(path) : NULL};
    if (writer.stream)
        fprintf(writer.stream, "%s, step %lld\n2 2 %lld\n%.17g 0 0\n0 %.17g 0\n0 0 %.17g\n",
                system->title, (long long)run->engine->step, (long long)system->beads,
                system->box[0], system->box[1], system->box[2]);
    engine_gather(run->engine, write_entries, &writer);
    if (writer.stream)
        output_close(writer.stream);
}

static void write_averages(Run *run, const char *path)
{
    if (!ranks_is_first())
        return;
    FILE *stream = output_open(path);
    fputs("quantity,mean,error\n", stream);
    for (int i = 0; i < QUANTITIES && run->averages.samples; i++) {
        double error = averages_error(&run->averages, i);
        fprintf(stream, "%s,%.12g,", quantity_names[i], averages_mean(&run->averages, i));
        fprintf(stream, isnan(error) ? "\n" : "%.3g\n", error);
    }
    output_close(stream);
}

void results_conclude(const Results *results, Run *run)
{
    static const struct {
        const char *name;
        void (*write)(Run *run, const char *path);
    } files[] = {{"averages.csv", write_averages},
                 {"CONFIG.final", write_config},
                 {"snapshot.png", snapshot_write}};
    for (size_t i = 0; results->folder && i < APP_COUNT(files); i++) {
        char *path = app_format("%s/%s", results->folder, files[i].name);
        files[i].write(run, path);
        free(path);
    }
}

void results_close(Results *results)
{
    for (int log = 0; log < LOGS; log++) {
        flush_log(results, log);
        if (results->logs[log])
            fclose(results->logs[log]);
        free(results->paths[log]);
    }
}
