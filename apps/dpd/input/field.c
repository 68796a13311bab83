/* FIELD: species, molecules and interactions, in blocks of any order. */
#include "dpd/input/input.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_KINDS = 10000, MOST_LINKS = 4 * MOST_SITES };

typedef struct {
    const TextFile *file;
    Words *lines;
    size_t count, next;
    System *system;
} Reader;

static const Words *take(Reader *reader, const char *what)
{
    if (reader->next == reader->count)
        text_fail(reader->file, "the file ends where %s should be", what);
    return &reader->lines[reader->next++];
}

/* The number on a line such as "SPECIES 2" or "molecule types 2". */
static int64_t count_on(const Words *line, double least, double most)
{
    char what[60];
    snprintf(what, sizeof what, "the number after '%.20s'", line->items[0]);
    int at = 1 + words_start(line, 1, "type");
    words_end(line, at + 1);
    return words_whole(line, at, what, least, most);
}

static void read_species(Reader *reader)
{
    System *system = reader->system;
    int count = count_on(take(reader, "SPECIES"), 1, MOST_SPECIES);
    for (int i = 0; i < count; i++) {
        const Words *line = take(reader, "a species");
        Species *species = &system->species[i];
        snprintf(species->name, sizeof species->name, "%s", line->items[0]);
        for (int other = 0; other < i; other++)
            if (!strcmp(species->name, system->species[other].name))
                text_fail(&line->place, "there are two species '%s' (names are cut to %d letters)",
                          species->name, NAME_LENGTH);
        species->mass = words_positive(line, 1, "the species' mass", false);
        if (words_number(line, 2, "the species' charge") != 0)
            text_fail(&line->place, "'%s' has a charge, and electrostatics is not supported",
                      species->name);
        if (line->count > 3)
            species->free_beads = words_whole(line, 3, "the number of free beads", 0, MOST_BEADS);
        species->frozen = words_is_number(line, 4) && words_whole(line, 4, "'frozen'", 0, 1);
        words_end(line, 5);
    }
    system->species_count = count;
}

static void read_sites(Reader *reader, const Words *heading, Molecule *molecule)
{
    if (molecule->sites)
        text_fail(&heading->place, "'%s' has its beads already", molecule->name);
    molecule->size = count_on(heading, 1, MOST_SITES - reader->system->site_count);
    molecule->sites = app_allocate(molecule->size, sizeof(Site));
    molecule->first_site = reader->system->site_count;
    reader->system->site_count += molecule->size;
    molecule->has_shape = true;
    for (Site *site = molecule->sites; site < molecule->sites + molecule->size; site++) {
        const Words *line = take(reader, "a bead");
        site->species = words_species(line, 0, reader->system);
        molecule->has_shape &= line->count > 1 || molecule->size == 1;
        for (int axis = 0; axis < 3 && line->count > 1; axis++)
            site->position[axis] = words_number(line, 1 + axis, "a coordinate");
        words_end(line, 4);
    }
}

static void read_links(Reader *reader, const Words *heading, Molecule *molecule, int size)
{
    const char *kind = size == 2 ? "bond" : "angle", *known = size == 2 ? "harm" : "cos";
    int count = count_on(heading, 0, MOST_LINKS - molecule->link_count);
    molecule->links = app_resize(molecule->links, molecule->link_count + count, sizeof(Link));
    for (int i = 0; i < count; i++) {
        const Words *line = take(reader, size == 2 ? "a bond" : "an angle");
        if (!words_start(line, 0, known))
            text_fail(&line->place, "the %s '%.40s' is not supported; there is '%s'", kind,
                      line->items[0], known);
        Link link = {.size = size, .line = line->place.line};
        for (int end = 0; end < size; end++)
            link.beads[end] = words_whole(line, 1 + end, "a bead's number", 1, MOST_SITES) - 1;
        link.strength = words_number(line, 1 + size, "the strength");
        link.rest = size == 2 ? words_positive(line, 4, "the bond's length", true)
                              : words_number(line, 5, "theta0") * (M_PI / 180);
        link.multiplicity = size == 2 ? 0 : words_number(line, 6, "the multiplicity");
        /* Files often pad the parameters with zeros. */
        for (int at = 2 * size + 1; words_is_number(line, at); at++)
            if (words_number(line, at, "a parameter") != 0)
                words_end(line, at);
        molecule->links[molecule->link_count++] = link;
    }
}

static void check_links(const Reader *reader, const Molecule *molecule)
{
    for (int i = 0; i < molecule->link_count; i++) {
        const Link *link = &molecule->links[i];
        TextFile place = {.path = reader->file->path, .line = link->line};
        for (int end = 0; end < link->size; end++) {
            if (link->beads[end] >= molecule->size)
                text_fail(&place, "there is no bead %d: '%s' has %d", link->beads[end] + 1,
                          molecule->name, molecule->size);
            if (link->beads[end] == link->beads[(end + 1) % link->size])
                text_fail(&place, "bead %d is joined to itself", link->beads[end] + 1);
        }
    }
}

static void read_molecule(Reader *reader, Molecule *molecule)
{
    const Words *line = take(reader, "a molecule's name");
    snprintf(molecule->name, sizeof molecule->name, "%s", line->items[0]);
    molecule->count = -1;
    while (!words_start(line = take(reader, "a molecule's 'finish'"), 0, "fin")) {
        if (words_start(line, 0, "nummol"))
            molecule->count = count_on(line, 0, MOST_BEADS);
        else if (words_start(line, 0, "bead"))
            read_sites(reader, line, molecule);
        else if (words_start(line, 0, "bond"))
            read_links(reader, line, molecule, 2);
        else if (words_start(line, 0, "angle"))
            read_links(reader, line, molecule, 3);
        else if (words_start(line, 0, "no") && words_start(line, 1, "iso"))
            molecule->keeps_hand = true;
        else if (!words_start(line, 0, "dihed"))
            text_fail(&line->place, "'%.40s' is not a known keyword of a molecule", line->items[0]);
        else if (count_on(line, 0, MOST_LINKS))
            text_fail(&line->place, "'%.40s' is not supported", line->items[0]);
    }
    if (molecule->count < 0 || !molecule->size)
        text_fail(&line->place, "the molecule '%s' has no '%s'", molecule->name,
                  molecule->size ? "nummols" : "beads");
    check_links(reader, molecule);
}

static void read_molecules(Reader *reader, const Words *heading)
{
    System *system = reader->system;
    int count = count_on(heading, 0, MOST_KINDS - system->molecule_count);
    system->molecules =
        app_resize(system->molecules, system->molecule_count + count, sizeof(Molecule));
    for (int i = 0; i < count; i++) {
        Molecule *molecule = &system->molecules[system->molecule_count++];
        *molecule = (Molecule){0};
        read_molecule(reader, molecule);
    }
}

/* Returns where rc stands. */
static int read_many_body(const Words *line, System *system, Pair *pair)
{
    int numbers = 0;
    while (words_is_number(line, 3 + numbers))
        numbers++;
    if (numbers != 5 && numbers != 7)
        text_fail(&line->place, "'mdpd' takes 'a B rc rd gamma' or 'a B 0 0 0 rc gamma'");
    system->many_body = true;
    pair->b = words_number(line, 4, "B");
    pair->gamma = words_positive(line, 2 + numbers, "gamma", true);
    if (numbers == 7) {
        for (int at = 5; at < 8; at++)
            if (words_number(line, at, "a parameter") != 0)
                text_fail(&line->place, "many-body terms beyond a and B are not supported");
        if (!system->control.rd)
            text_fail(&line->place, "this form of 'mdpd' needs 'manybody cutoff' in CONTROL");
        return 8;
    }
    double rd = words_positive(line, 6, "rd", false);
    if (system->control.rd && system->control.rd != rd)
        text_fail(&line->place, "rd is %g here and %g in CONTROL or above; all must be the same",
                  rd, system->control.rd);
    system->control.rd = rd;
    return 5;
}

static void read_interactions(Reader *reader, const Words *heading)
{
    System *system = reader->system;
    for (int left = count_on(heading, 0, MOST_SPECIES * MOST_SPECIES); left; left--) {
        const Words *line = take(reader, "an interaction");
        int one = words_species(line, 0, system), other = words_species(line, 1, system), rc_at = 4;
        Pair pair = {.given = true}, *old = &system->pairs[one][other];
        if (words_start(line, 2, "mdpd")) {
            rc_at = read_many_body(line, system, &pair);
        } else if (words_start(line, 2, "dpd")) {
            pair.gamma = words_positive(line, 5, "gamma (after a and rc)", true);
            words_end(line, 6);
        } else {
            text_fail(&line->place,
                      "the interaction '%.40s' is not supported; there are dpd and mdpd",
                      line->count > 2 ? line->items[2] : "");
        }
        pair.a = words_number(line, 3, "a");
        pair.rc = words_positive(line, rc_at, "rc", false);
        if (old->given && (old->a != pair.a || old->b != pair.b || old->rc != pair.rc ||
                           old->gamma != pair.gamma))
            text_fail(&line->place, "the pair %s %s was given above, with other values",
                      system->species[one].name, system->species[other].name);
        *old = system->pairs[other][one] = pair;
    }
}

static void mix_pair(const Reader *reader, int one, int other, bool talkative)
{
    System *system = reader->system;
    const char *name = system->species[one].name, *other_name = system->species[other].name;
    Pair first = system->pairs[one][one], second = system->pairs[other][other];
    if (one == other || system->many_body || first.a * second.a < 0)
        text_fail(reader->file, "INTERACTIONS lacks the pair %s %s%s", name, other_name,
                  one == other ? "" : ", and no rule of mixing applies");
    Pair pair = {.a = copysign(sqrt(first.a * second.a), first.a),
                 .rc = (first.rc + second.rc) / 2,
                 .gamma = sqrt(first.gamma * second.gamma)};
    system->pairs[one][other] = system->pairs[other][one] = pair;
    if (talkative)
        app_note(
            "%s: %s %s is not given, so it is mixed from the like pairs: a %g, rc %g, gamma %g",
            reader->file->path, name, other_name, pair.a, pair.rc, pair.gamma);
}

/* Returns whether it met CLOSE. The species have been read, from the lines first to end. */
static bool read_blocks(Reader *reader, size_t first, size_t end)
{
    for (reader->next = 0; reader->next < reader->count;) {
        const Words *line = take(reader, "a block");
        if (line == reader->lines + first)
            reader->next = end;
        else if (words_start(line, 0, "close"))
            return true;
        else if (words_start(line, 0, "molec"))
            read_molecules(reader, line);
        else if (words_start(line, 0, "inter"))
            read_interactions(reader, line);
        else if (words_start(line, 0, "extern") || words_start(line, 0, "surf") ||
                 words_start(line, 0, "froz"))
            text_fail(&line->place, "the block '%.40s' is not supported", line->items[0]);
        else
            text_fail(&line->place, "'%.40s' is not a known block here; is the count above right?",
                      line->items[0]);
    }
    return false;
}

void field_read(TextFile *file, System *system, bool talkative)
{
    Reader reader = {.file = file, .system = system};
    text_next_line(file);
    size_t room = 0;
    for (Words line; words_next(file, &line); reader.lines[reader.count++] = line)
        if (reader.count == room)
            reader.lines = app_resize(reader.lines, room = 2 * room + 64, sizeof line);
    /* Named here, since the interactions before it would only seem to lack a number. */
    for (const Words *line = reader.lines; line < reader.lines + reader.count; line++)
        if (words_start(line, 0, "thermostat") && line->count == 2)
            text_fail(&line->place, "the block '%.40s' is not supported; give gamma after each rc",
                      line->items[0]);
    size_t first = 0;
    while (first < reader.count &&
           !(words_start(&reader.lines[first], 0, "spec") &&
             (reader.lines[first].count == 2 || words_start(&reader.lines[first], 0, "species"))))
        first++;
    if (first == reader.count)
        text_fail(file, "there is no SPECIES block (line 1 is only a title)");
    reader.next = first;
    system->site_count = 1;
    read_species(&reader);
    if (!read_blocks(&reader, first, reader.next) && talkative)
        app_note("warning: %s ends without 'close'", file->path);
    /* Like pairs first. */
    for (int apart = 0; apart < system->species_count; apart++)
        for (int one = 0; one + apart < system->species_count; one++)
            if (!system->pairs[one][one + apart].given)
                mix_pair(&reader, one, one + apart, talkative);
    free(reader.lines);
}
