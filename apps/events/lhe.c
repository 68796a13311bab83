/* Les Houches event files. Nothing in one depends on the time, the device or the threads. */
#include "events/lhe.h"

#include <inttypes.h>
#include <stdlib.h>

enum { UNWEIGHTED = 3, FIRST_TAG = 501, NO_HELICITY = 9 };

void lhe_write_start(FILE *stream, const LheRun *run)
{
    const Process *process = run->physics->process;
    const Model *model = &run->physics->model;
    const Collider *collider = run->collider;
    char *precision = options_choice_name(PRECISION_NAMES, run->physics->precision);
    fprintf(stream,
            "<LesHouchesEvents version=\"1.0\">\n<!--\n%s %s\nenergy %.15g\nseed %" PRIu64
            "\nprecision %s\nmin-pt %.15g\nmin-dr %.15g\nfermi %.15g\n"
            "z-mass %.15g\nz-width %.15g\ntop-mass %.15g\ntop-width %.15g\n"
            "higgs-mass %.15g\nhiggs-width %.15g\n-->\n",
            app_name(), process->name, collider->energy, collider->seed, precision,
            collider->least_pt, collider->least_separation, model->fermi, model->z_mass,
            model->z_width, model->top_mass, model->top_width, model->higgs_mass,
            model->higgs_width);
    free(precision);
    fprintf(stream, "<init>\n%d %d %.10e %.10e 0 0 0 0 %d 1\n%.10e %.10e %.10e 1\n</init>\n",
            process->ids[0], process->ids[1], collider->energy / 2, collider->energy / 2,
            UNWEIGHTED, run->cross_section, run->error, run->cross_section);
}

/* A colour line joins each neighbouring pair, from the top through the gluons to the antitop. An
 * incoming gluon has as its colour what an outgoing one would have as its anticolour. */
static void find_tags(const unsigned char *order, int gluons, int tags[][2])
{
    tags[TOP][0] = FIRST_TAG;
    for (int i = 0; i < gluons; i++) {
        const bool outgoing = order[i] >= 2;
        int *own = tags[outgoing ? order[i] + 2 : order[i]];
        own[outgoing] = FIRST_TAG + i;
        own[!outgoing] = FIRST_TAG + i + 1;
    }
    tags[ANTITOP][1] = FIRST_TAG + gluons;
}

void lhe_write_event(FILE *stream, const LheRun *run, const Event *event)
{
    const Process *process = run->physics->process;
    const Model *model = &run->physics->model;
    int tags[MOST_PARTICLES][2] = {{0}};
    if (event->order)
        find_tags(event->order, process->gluons, tags);
    fprintf(stream, "<event>\n%d 1 %.10e %.10e %.10e %.10e\n", process->particles,
            run->cross_section, run->collider->energy, 1 / model->inverse_alpha, model->alpha_s);
    for (int i = 0; i < process->particles; i++) {
        const double *p = event->momenta[i];
        fprintf(stream, "%3d %s %3d %3d %+.13e %+.13e %+.13e %.13e %.13e 0 %d\n", process->ids[i],
                i < 2 ? "-1 0 0" : " 1 1 2", tags[i][0], tags[i][1], p[1], p[2], p[3], p[0],
                model_mass(model, process->ids[i]), NO_HELICITY);
    }
    fputs("</event>\n", stream);
}

void lhe_write_end(FILE *stream)
{
    fputs("</LesHouchesEvents>\n", stream);
}
