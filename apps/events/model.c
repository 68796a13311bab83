/* The processes, and the Standard Model's parameters. */
#include "events/model.h"

#include <math.h>
#include <stdlib.h>

#define GG_TO_TT ID_GLUON, ID_GLUON, ID_TOP, -ID_TOP

// clang-format off
const Process processes[PROCESS_COUNT] = {
    {EE_MUMU,  "ee_mumu",  "e+ e- > mu+ mu-",    4, 0, {-ID_ELECTRON, ID_ELECTRON, -ID_MUON, ID_MUON}, 4, 1000000},
    {WW_ZZ,    "ww_zz",    "W+ W- > Z Z",        4, 0, {ID_W, -ID_W, ID_Z, ID_Z},                     18, 1000000},
    {GG_TT,    "gg_tt",    "g g > t tbar",       4, 2, {GG_TO_TT},                                   256, 1000000},
    {GG_TTG,   "gg_ttg",   "g g > t tbar g",     5, 3, {GG_TO_TT, ID_GLUON},                         256, 1000000},
    {GG_TTGG,  "gg_ttgg",  "g g > t tbar g g",   6, 4, {GG_TO_TT, ID_GLUON, ID_GLUON},               512,  200000},
    {GG_TTGGG, "gg_ttggg", "g g > t tbar g g g", 7, 5, {GG_TO_TT, ID_GLUON, ID_GLUON, ID_GLUON},    1536,   20000},
};
// clang-format on

Model model_default(void)
{
    Model model = {.inverse_alpha = 132.507,
                   .fermi = 1.16639e-5,
                   .alpha_s = 0.118,
                   .z_mass = 91.188,
                   .z_width = 2.441404,
                   .top_mass = 173,
                   .top_width = 1.4915,
                   .higgs_mass = 125,
                   .higgs_width = 6.382339e-3};
    model_derive(&model);
    return model;
}

void model_derive(Model *model)
{
    double z = model->z_mass * model->z_mass;
    double w = z / 2 + sqrt(z * z / 4 - M_PI * z / (M_SQRT2 * model->fermi * model->inverse_alpha));
    model->w_mass = sqrt(w);
    model->sine_squared = 1 - w / z;
}

double model_mass(const Model *model, int id)
{
    switch (abs(id)) {
    case ID_TOP: return model->top_mass;
    case ID_Z: return model->z_mass;
    case ID_W: return model->w_mass;
    default: return 0;
    }
}

double model_factor(const Model *model, const Process *process)
{
    double charge_squared = 4 * M_PI / model->inverse_alpha;
    double couplings = process->gluons          ? pow(4 * M_PI * model->alpha_s, process->gluons)
                       : process->kind == WW_ZZ ? pow(charge_squared / model->sine_squared, 2)
                                                : pow(charge_squared, 2);
    return couplings / process->divisor;
}

double model_threshold(const Model *model, const Process *process)
{
    double masses[2] = {0};
    for (int i = 0; i < process->particles; i++)
        masses[i >= 2] += model_mass(model, process->ids[i]);
    return fmax(masses[0], masses[1]);
}

double model_beam(const Model *model, const Process *process, double energy)
{
    double mass = model_mass(model, process->ids[0]);
    return sqrt((energy / 2 - mass) * (energy / 2 + mass));
}
