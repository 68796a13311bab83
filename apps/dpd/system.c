/* Puts the input files together, and checks them against each other. */
#include "dpd/input/input.h"

#include <dirent.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static void count_moving(System *system, int species, int64_t beads)
{
    if (system->species[species].frozen)
        return;
    system->moving_beads += beads;
    system->moving_mass += beads * system->species[species].mass;
}

static void count_beads(System *system, const char *field)
{
    const int64_t *fold = system->control.fold;
    system->copies = fold[0] * fold[1] * fold[2];
    double beads = 0;
    for (int i = 0; i < system->species_count; i++)
        beads += (double)system->species[i].free_beads;
    for (int i = 0; i < system->molecule_count; i++)
        beads += (double)system->molecules[i].count * system->molecules[i].size;
    if (beads < 1 || beads * system->copies > MOST_BEADS)
        app_fail("%s: there are %g beads; there must be from 1 to %g", field,
                 beads * system->copies, MOST_BEADS);
    for (int i = 0; i < system->species_count; i++) {
        system->free_beads += system->species[i].free_beads *= system->copies;
        count_moving(system, i, system->species[i].free_beads);
    }
    system->beads = system->free_beads;
    for (int64_t i = 0, number = 0; i < system->molecule_count; i++) {
        Molecule *molecule = &system->molecules[i];
        molecule->first_id = system->beads;
        molecule->first_number = number;
        number += molecule->count *= system->copies;
        system->beads += molecule->count * molecule->size;
        system->linked_beads += molecule->link_count ? molecule->count * molecule->size : 0;
        for (int site = 0; site < molecule->size; site++)
            count_moving(system, molecule->sites[site].species, molecule->count);
        if (molecule->count && !molecule->has_shape && !system->config)
            app_fail("%s: without a CONFIG, the beads of '%s' need positions", field,
                     molecule->name);
    }
}

static void measure_box(System *system, const char *control_path)
{
    Control *control = &system->control;
    for (int one = 0; one < system->species_count; one++)
        for (int other = 0; other <= one; other++)
            system->range = fmax(system->range, system->pairs[one][other].rc);
    if (!control->cutoff)
        control->cutoff = system->range;
    if (!system->many_body)
        control->rd = 0;
    system->range = fmax(system->range, fmax(control->cutoff, control->rd));
    if (system->config)
        config_read_header(system);
    if (!system->box[0])
        app_fail("%s: 'volume' is required, unless CONFIG gives the box", control_path);
    for (int axis = 0; axis < 3; axis++) {
        double side = system->box[axis] *= control->fold[axis];
        if (side < 2 * system->range || side > 1e6 * system->range)
            app_fail("%s: the box is %g along %c; it must be from 2 to a million times the "
                     "forces' range of %g",
                     control_path, side, 'x' + axis, system->range);
    }
}

System *system_of_texts(TextFile control, TextFile field, const TextFile *start, char *config,
                        bool talkative)
{
    System *system = app_allocate(1, sizeof *system);
    control_read(&control, system, talkative);
    field_read(&field, system, talkative);
    if (system->control.ignores_config)
        free(config);
    else
        system->config = config;
    measure_box(system, control.path);
    count_beads(system, field.path);
    if (start) {
        TextFile regions = *start;
        start_read(&regions, system);
        text_close(&regions);
    }
    text_close(&control);
    text_close(&field);
    return system;
}

/* The name may be in another letter case, or have the ".txt" that some editors add. */
static char *find_file(const char *folder, const char *name, bool required)
{
    DIR *entries = opendir(folder);
    if (!entries)
        app_fail("cannot read the folder %s: %s", folder, strerror(errno));
    char *path = NULL;
    size_t length = strlen(name);
    for (const struct dirent *entry; (entry = readdir(entries));) {
        const char *found = entry->d_name;
        if (entry->d_type == DT_DIR || strncasecmp(found, name, length) != 0 ||
            (found[length] && strcasecmp(found + length, ".txt") != 0))
            continue;
        if (!path || !strcmp(found, name)) {
            free(path);
            path = app_format("%s%s%s", folder, text_ends_with(folder, "/") ? "" : "/", found);
        }
    }
    closedir(entries);
    if (!path && required)
        app_fail("the folder %s has no file %s", folder, name);
    return path;
}

System *system_read(const char *folder, bool talkative)
{
    char *control = find_file(folder, "CONTROL", true), *field = find_file(folder, "FIELD", true);
    char *start = find_file(folder, "START", false);
    TextFile regions = start ? text_open(start) : (TextFile){0};
    System *system = system_of_texts(text_open(control), text_open(field), start ? &regions : NULL,
                                     find_file(folder, "CONFIG", false), talkative);
    free(control);
    free(field);
    free(start);
    return system;
}

void system_free(System *system)
{
    for (int i = 0; i < system->molecule_count; i++) {
        free(system->molecules[i].sites);
        free(system->molecules[i].links);
    }
    free(system->molecules);
    free(system->title);
    free(system->config);
    free(system);
}

const Molecule *system_molecule_of(const System *system, int64_t id)
{
    if (id < system->free_beads)
        return NULL;
    int low = 0, high = system->molecule_count;
    while (high - low > 1) {
        int middle = (low + high) / 2;
        *(system->molecules[middle].first_id <= id ? &low : &high) = middle;
    }
    return &system->molecules[low];
}

void beads_keep_by_id(const Bead *beads, int count, void *all)
{
    for (int i = 0; i < count; i++)
        ((Bead *)all)[beads[i].id] = beads[i];
}
