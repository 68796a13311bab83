/* Instabilities on their way to the record: those in an arm of a select wait for its choice. */
#include "tools/precision/launch.h"

#include "device/guard.h"

Estimate incidents_estimate(const Numbers *numbers, IrFormat format)
{
    double ordinary = numbers->of[ORDINARY];
    Estimate estimate = {ordinary, samples_digits(numbers, format), ordinary, ordinary};
    for (unsigned i = 0; i < SAMPLES; i++) {
        estimate.least = fmin(estimate.least, numbers->of[i]);
        estimate.most = fmax(estimate.most, numbers->of[i]);
    }
    return estimate;
}

bool incidents_is_noise(Word word, IrFormat format, Estimate *estimate)
{
    if (samples_are_close(word.samples, format))
        return false;
    Numbers numbers = samples_numbers(word, format);
    if (samples_digits(&numbers, format) > 0)
        return false;
    *estimate = incidents_estimate(&numbers, format);
    return true;
}

bool incidents_is_unharmed(Word result, IrFormat format)
{
    Numbers numbers = samples_numbers(result, format);
    for (unsigned i = 0; i <= ORDINARY; i++)
        if (!isfinite(numbers.of[i]))
            return false;
    return 2 * samples_digits(&numbers, format) >= samples_formats[format].digits;
}

void incidents_raise(const InterpGroup *group, uint32_t lane, Incident incident)
{
    incident.thread = launch_thread(group, lane);
    incident.lane = lane;
    incident.gate = incident.site->gate;
    if (incident.gate.site) {
        guard_hold();
        MAP_PUSH(warp_of(group)->waiting, incident);
        guard_release();
    } else {
        verdicts_record(block_of(group->machine)->launch, &incident);
    }
}

/* One side of && or || is idle if the other settles it, unless that is in doubt too. */
static bool is_chosen(const InterpGroup *group, const Incident *incident, const uint32_t *doubted)
{
    unsigned operand = incident->gate.operand;
    if (group->step->op == IR_SELECT)
        return site_of(group)->role != ROLE_PASSING &&
               (interp_input(group, 0)[incident->lane] & 1) == (operand == 1);
    return (interp_input(group, !operand)[incident->lane] & 1) == (group->step->op == IR_AND) ||
           doubted[!operand] >> incident->lane & 1;
}

void incidents_pass_gate(const InterpGroup *group, const Site *site)
{
    if (group->step->op != IR_SELECT && group->step->bits != 1)
        return;
    Warp *warp = warp_of(group);
    Incident *first = warp->waiting.items, *end = first + warp->waiting.count, *kept = first;
    uint32_t doubted[3] = {0};
    for (const Incident *incident = first; incident < end; incident++)
        if (incident->gate.site == site && incident->kind != KIND_CANCELLATION)
            doubted[incident->gate.operand] |= 1U << incident->lane;
    for (Incident *incident = first; incident < end; incident++) {
        if (incident->gate.site == site && group->lanes >> incident->lane & 1) {
            if (!is_chosen(group, incident, doubted))
                continue;
            incident->gate = site->gate;
        }
        if (incident->gate.site)
            *kept++ = *incident;
        else
            verdicts_record(block_of(group->machine)->launch, incident);
    }
    warp->waiting.count = (uint32_t)(kept - first);
}
