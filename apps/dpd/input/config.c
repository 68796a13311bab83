/* CONFIG: the box, and each bead's position and velocity. The first rank reads it and passes it on
 * in batches. */
#include "dpd/input/input.h"
#include "dpd/ranks.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* A larger file comes from a program, and is read a line at a time so that no rank holds it. */
enum { LARGEST_READ_WHOLE = 4 << 20 };

typedef struct {
    TextFile file;
    FILE *stream;
    char *line;
    size_t room;
    int level;
    int64_t count; /* 0 if the file does not say */
    double box[3];
} Config;

static char *next_line(Config *config)
{
    if (!config->stream)
        return text_next_line(&config->file);
    if (getline(&config->line, &config->room, config->stream) < 0)
        return NULL;
    config->file.line++;
    config->line[strcspn(config->line, "\r\n")] = '\0';
    return config->line;
}

static bool next_words(Config *config, Words *words)
{
    for (char *line; (line = next_line(config));)
        if ((*words = words_split(&config->file, line)).count)
            return true;
    return false;
}

static void read_vector(Config *config, const char *what, double vector[3])
{
    Words line;
    if (!next_words(config, &line))
        text_fail(&config->file, "the file ends where %s should be", what);
    for (int axis = 0; axis < 3; axis++)
        vector[axis] = words_number(&line, axis, what);
    words_end(&line, 3);
}

static Config open_config(const char *path)
{
    Config config = {.file.path = path};
    struct stat status;
    if (stat(path, &status) || status.st_size <= LARGEST_READ_WHOLE)
        config.file = text_open(path);
    else if (!(config.stream = fopen(path, "r")))
        app_fail("cannot read %s: %s", path, strerror(errno));
    Words line;
    if (!next_line(&config) || !next_words(&config, &line))
        text_fail(&config.file, "a title must be followed by 'level periodic'");
    config.level = words_whole(&line, 0, "the level", 0, 2);
    bool has_box = line.count > 1 && words_whole(&line, 1, "the periodic key", 0, 3);
    config.count =
        words_is_number(&line, 2) ? words_whole(&line, 2, "the count", 0, MOST_BEADS) : 0;
    for (int axis = 0; has_box && axis < 3; axis++) {
        double side[3];
        read_vector(&config, "a box vector", side);
        config.box[axis] = side[axis];
        if (side[axis] <= 0 ||
            fabs(side[(axis + 1) % 3]) + fabs(side[(axis + 2) % 3]) > 1e-9 * side[axis])
            text_fail(&config.file, "the box vectors must point along x, y and z");
    }
    return config;
}

static void close_config(Config *config)
{
    if (config->stream)
        fclose(config->stream);
    text_close(&config->file);
    free(config->line);
}

void config_read_header(System *system)
{
    Config config = open_config(system->config);
    system->config_has_velocities = config.level >= 1;
    if (config.box[0])
        memcpy(system->box, config.box, sizeof config.box);
    close_config(&config);
}

/* The file describes one copy of the system. Places are shares of that copy's box. */
typedef struct {
    const System *system;
    Config config;
    int64_t wanted, done, free_beads[MOST_SPECIES];
    unsigned char *seen; /* a bit for each bead */
} Reader;

static uint32_t check_tag(Reader *reader, int64_t index, int species)
{
    const System *system = reader->system;
    const TextFile *file = &reader->config.file;
    const char *name = system->species[species].name;
    const Molecule *molecule = system_molecule_of(system, index * system->copies);
    if (!molecule) {
        int64_t most = system->species[species].free_beads / system->copies;
        if (++reader->free_beads[species] > most)
            text_fail(file, "there are more free beads of %s than FIELD's %lld", name,
                      (long long)most);
        return TAG(0, species);
    }
    int site = (index - molecule->first_id / system->copies) % molecule->size;
    if (molecule->sites[site].species != species)
        text_fail(file, "bead %lld is %s here, but FIELD makes it %s: bead %d of a %s",
                  (long long)index + 1, name, system->species[molecule->sites[site].species].name,
                  site + 1, molecule->name);
    return TAG(molecule->first_site + site, species);
}

static Bead read_bead(Reader *reader)
{
    const System *system = reader->system;
    Config *config = &reader->config;
    Words line;
    if (!next_words(config, &line))
        text_fail(&config->file, "the file ends after %lld beads, and FIELD has %lld",
                  (long long)reader->done, (long long)reader->wanted);
    Bead bead = {.id = reader->done++};
    if (line.count > 2 && words_is_number(&line, 0))
        text_fail(&config->file, "a bead's name should be here; is the level, %d, right?",
                  config->level);
    int species = words_species(&line, 0, system);
    if (line.count > 1 && !system->control.ignores_index)
        bead.id = words_whole(&line, 1, "the bead's index", 1, reader->wanted) - 1;
    if (reader->seen[bead.id / 8] >> bead.id % 8 & 1)
        text_fail(&config->file, "there are two beads %lld", (long long)bead.id + 1);
    reader->seen[bead.id / 8] |= 1 << bead.id % 8;
    bead.tag = check_tag(reader, bead.id, species);
    double force[3];
    read_vector(config, "a position", bead.place);
    if (config->level >= 1)
        read_vector(config, "a velocity", bead.velocity);
    if (config->level == 2)
        read_vector(config, "a force", force);
    for (int axis = 0; axis < 3; axis++) {
        double side = system->box[axis] / system->control.fold[axis];
        bead.place[axis] =
            start_wrap(bead.place[axis] / side + (system->control.corner_origin ? 0 : 0.5));
    }
    return bead;
}

static void read_copy(const System *system, BeadSink *sink, void *context)
{
    Reader reader = {.system = system, .wanted = system->beads / system->copies};
    if (ranks_is_first()) {
        reader.config = open_config(system->config);
        reader.seen = app_allocate(reader.wanted / 8 + 1, 1);
        if (reader.config.count && reader.config.count != reader.wanted)
            app_fail("%s:2: there are %lld beads here, and %lld in FIELD", system->config,
                     (long long)reader.config.count, (long long)reader.wanted);
    }
    Bead *beads = app_allocate(BATCH, sizeof(Bead));
    for (int64_t left = reader.wanted; left > 0; left -= BATCH) {
        int count = left < BATCH ? left : BATCH;
        for (int i = 0; i < count && ranks_is_first(); i++)
            beads[i] = read_bead(&reader);
        ranks_broadcast(beads, count * sizeof(Bead));
        sink(beads, count, context);
    }
    Words line;
    if (ranks_is_first() && next_words(&reader.config, &line))
        text_fail(&reader.config.file, "there are more beads than FIELD's %lld",
                  (long long)reader.wanted);
    close_config(&reader.config);
    free(reader.seen);
    free(beads);
}

static void bring_near(Bead *bead, const Bead *anchor)
{
    for (int axis = 0; axis < 3; axis++)
        bead->place[axis] -= rint(bead->place[axis] - anchor->place[axis]);
}

/* A molecule that the box's faces cut must be whole before it is copied. */
static void make_whole(const Molecule *molecule, Bead *beads)
{
    bool *placed = app_allocate(molecule->size, sizeof *placed);
    for (int seed = 0; seed < molecule->size; seed++) {
        bool grew = !placed[seed];
        if (grew)
            bring_near(&beads[seed], &beads[0]);
        for (placed[seed] = true; grew;) {
            grew = false;
            for (const Link *link = molecule->links; link < molecule->links + molecule->link_count;
                 link++) {
                for (int end = 1; end < link->size; end++) {
                    int one = link->beads[end - 1], other = link->beads[end];
                    if (placed[one] == placed[other])
                        continue;
                    bring_near(&beads[placed[one] ? other : one],
                               &beads[placed[one] ? one : other]);
                    placed[one] = placed[other] = grew = true;
                }
            }
        }
    }
    free(placed);
}

static Bead copy_of(const System *system, Bead bead, int64_t copy)
{
    const Molecule *molecule = system_molecule_of(system, bead.id * system->copies);
    int64_t first = molecule ? molecule->first_id : 0;
    int64_t alike = molecule ? molecule->count * molecule->size : system->free_beads;
    bead.id += first - first / system->copies + copy * (alike / system->copies);
    for (int axis = 0; axis < 3; axis++) {
        int64_t fold = system->control.fold[axis];
        bead.place[axis] = start_wrap((bead.place[axis] + copy % fold) / fold);
        copy /= fold;
    }
    return bead;
}

void config_read_beads(const System *system, BeadSink *sink, void *context)
{
    if (system->copies == 1) {
        read_copy(system, sink, context);
        return;
    }
    int64_t count = system->beads / system->copies;
    Bead *original = app_allocate(count, sizeof(Bead)), *batch = app_allocate(BATCH, sizeof(Bead));
    read_copy(system, beads_keep_by_id, original);
    for (int64_t id = system->free_beads / system->copies; id < count;) {
        const Molecule *molecule = system_molecule_of(system, id * system->copies);
        make_whole(molecule, original + id);
        id += molecule->size;
    }
    for (int64_t done = 0; done < system->beads; done++) {
        batch[done % BATCH] = copy_of(system, original[done % count], done / count);
        if (done % BATCH == BATCH - 1 || done == system->beads - 1)
            sink(batch, done % BATCH + 1, context);
    }
    free(original);
    free(batch);
}
