/*
 * Works out the steps of the Berends-Giele recursion (Nucl. Phys. B306, 759) for all colour orders.
 *
 * A current, spinor or bridge belongs to an ordered list of gluons, and gets one step however many
 * orders use it. The quark line is built from both ends, so no spinor carries more than three
 * gluons: in each diagram, one current holds the order's middle gluon, and the amplitude is the sum
 * over such currents between the spinors on either side.
 */
#include "events/schedule.h"

#include <assert.h>
#include <stdbool.h>
#include <string.h>

typedef struct {
    const unsigned char *gluons;
    int length;
} List;

/* An OPEN spinor is the antitop's, without its last propagator. */
typedef enum { CURRENT, FROM_TOP, FROM_ANTITOP, OPEN, TOP_BRIDGE, ANTITOP_BRIDGE, KINDS } Kind;

enum { LIST_KEYS = 6 * 6 * 6 * 6 * 6, MOST_STEP_OPERANDS = 40 };

/* A place of 0 stands for one that is yet to be made. */
typedef struct {
    Schedule *schedule;
    int operand_count;
    unsigned short places[KINDS][LIST_KEYS];
    unsigned short lines[STEP_TOP_LINE + 1][1 << MOST_GLUONS];
    int whole_current, spare_spinors; /* used by one order and its reverse, and then again */
} Builder;

/* A step, while the steps that it needs are being added. */
typedef struct {
    Step step;
    unsigned short operands[MOST_STEP_OPERANDS];
    int count;
} Draft;

static List part(List list, int from, int to)
{
    return (List){list.gluons + from, to - from};
}

static unsigned set_of(List list)
{
    unsigned set = 0;
    for (int i = 0; i < list.length; i++)
        set |= 1U << list.gluons[i];
    return set;
}

static int key_of(List list, bool reversed)
{
    int key = 0;
    for (int i = 0; i < list.length; i++)
        key = key * (MOST_GLUONS + 1) + 1 + list.gluons[reversed ? list.length - 1 - i : i];
    return key;
}

static int reserve(Builder *builder, int size)
{
    builder->schedule->workspace += size;
    return builder->schedule->workspace - size;
}

static void take(Draft *draft, int place)
{
    draft->operands[draft->count++] = place;
}

static int add_step(Builder *builder, Draft *draft, int target)
{
    Schedule *schedule = builder->schedule;
    assert(schedule->step_count < MOST_STEPS);
    assert(builder->operand_count + draft->count <= MOST_OPERANDS);
    draft->step.needs |= NEEDS_MOMENTA;
    draft->step.target = target;
    draft->step.first_operand = builder->operand_count;
    memcpy(schedule->operands + builder->operand_count, draft->operands,
           draft->count * sizeof *draft->operands);
    builder->operand_count += draft->count;
    schedule->steps[schedule->step_count++] = draft->step;
    return target;
}

static int line(Builder *builder, StepKind kind, unsigned set)
{
    unsigned short *place = &builder->lines[kind][set];
    if (!*place)
        *place =
            add_step(builder, &(Draft){.step = {.kind = kind, .extra = set}},
                     reserve(builder, kind == STEP_TOP_LINE ? TOP_LINE_SIZE : GLUON_LINE_SIZE));
    return *place;
}

/* The reversed list has the same current, with the other sign if its length is even. */
static int current(Builder *builder, List list)
{
    if (list.length == 1)
        return POLARISATIONS_PLACE + 2 * VECTOR_SIZE * list.gluons[0];
    unsigned short *places = builder->places[CURRENT];
    if (places[key_of(list, false)])
        return places[key_of(list, false)];
    Draft draft = {.step = {.kind = STEP_CURRENT, .needs = set_of(list)}};
    take(&draft, line(builder, STEP_GLUON_LINE, set_of(list)));
    for (int cut = 1; cut < list.length; cut++, draft.step.terms++) {
        const List parts[2] = {part(list, 0, cut), part(list, cut, list.length)};
        for (int i = 0; i < 2; i++) {
            take(&draft, current(builder, parts[i]));
            take(&draft, line(builder, STEP_GLUON_LINE, set_of(parts[i])));
        }
    }
    for (int first = 1; first < list.length; first++)
        for (int second = first + 1; second < list.length; second++, draft.step.more_terms++) {
            take(&draft, current(builder, part(list, 0, first)));
            take(&draft, current(builder, part(list, first, second)));
            take(&draft, current(builder, part(list, second, list.length)));
        }
    int mirror = list.length % 2 ? 0 : VECTOR_SIZE;
    int place = list.length == builder->schedule->gluons ? builder->whole_current
                                                         : reserve(builder, VECTOR_SIZE + mirror);
    draft.step.extra = mirror ? place + mirror : 0;
    places[key_of(list, true)] = place + mirror;
    return places[key_of(list, false)] = add_step(builder, &draft, place);
}

static int spinor(Builder *builder, Kind kind, List list)
{
    if (!list.length)
        return kind == FROM_TOP ? TOP_PLACE : ANTITOP_PLACE;
    unsigned short *place = &builder->places[kind][key_of(list, false)];
    if (*place)
        return *place;
    Draft draft = {.step = {.kind = STEP_SPINOR, .needs = set_of(list), .terms = list.length}};
    for (int cut = 0; cut < list.length; cut++) {
        if (kind == FROM_TOP) {
            take(&draft, current(builder, part(list, cut, list.length)));
            take(&draft, spinor(builder, FROM_TOP, part(list, 0, cut)));
        } else {
            take(&draft, current(builder, part(list, 0, cut + 1)));
            take(&draft, spinor(builder, FROM_ANTITOP, part(list, cut + 1, list.length)));
        }
    }
    unsigned others = kind == FROM_TOP ? 0 : (1U << builder->schedule->gluons) - 1;
    if (kind != OPEN)
        draft.step.extra = line(builder, STEP_TOP_LINE, set_of(list) ^ others);
    return *place = add_step(builder, &draft, reserve(builder, SPINOR_SIZE));
}

/* At least one of the lists is empty. */
static int bridge(Builder *builder, List head, List tail)
{
    List list = head.length ? head : tail;
    unsigned short *place =
        &builder->places[head.length ? TOP_BRIDGE : ANTITOP_BRIDGE][key_of(list, false)];
    if (*place)
        return *place;
    Draft draft = {.step = {.kind = STEP_BRIDGE, .needs = set_of(list)}};
    take(&draft, spinor(builder, FROM_TOP, head));
    take(&draft, spinor(builder, FROM_ANTITOP, tail));
    return *place = add_step(builder, &draft, reserve(builder, BRIDGE_SIZE));
}

/* A term through a bridge takes under a third of the work, once the bridge is there. That pays for
 * the few that carry at most one gluon. */
static void add_amplitude(Builder *builder, int index)
{
    const Schedule *schedule = builder->schedule;
    const int count = schedule->gluons, middle = count / 2;
    const List order = {schedule->colours.order[index], count};
    Draft draft = {.step = {.kind = STEP_AMPLITUDE,
                            .needs = set_of(order),
                            .extra = schedule->squares + index,
                            .terms = 1}};
    take(&draft, spinor(builder, FROM_TOP, part(order, 0, middle)));
    take(&draft, spinor(builder, OPEN, part(order, middle, count)));
    for (int start = 0; start < middle; start++) {
        Draft rest = {.step = {.kind = STEP_SPINOR, .needs = set_of(order)}};
        for (int end = middle + 1; start + count - end > 1; end++, rest.step.terms++) {
            take(&rest, current(builder, part(order, start, end)));
            take(&rest, spinor(builder, FROM_ANTITOP, part(order, end, count)));
        }
        if (!rest.count)
            continue;
        take(&draft, spinor(builder, FROM_TOP, part(order, 0, start)));
        take(&draft, add_step(builder, &rest, builder->spare_spinors + start * SPINOR_SIZE));
        draft.step.terms++;
    }
    for (int start = 0; start < middle; start++)
        for (int end = count; end > middle && start + count - end <= 1; end--) {
            take(&draft, current(builder, part(order, start, end)));
            take(&draft, bridge(builder, part(order, 0, start), part(order, end, count)));
            draft.step.more_terms++;
        }
    add_step(builder, &draft, schedule->amplitudes + index * AMPLITUDE_SIZE);
}

void schedule_build(Schedule *schedule, int gluons)
{
    *schedule = (Schedule){.gluons = gluons};
    Builder builder = {.schedule = schedule};
    Colours *colours = &schedule->colours;
    colours_build(colours, gluons);
    reserve(&builder, POLARISATIONS_PLACE + 2 * VECTOR_SIZE * gluons);
    schedule->amplitudes = reserve(&builder, colours->orders * AMPLITUDE_SIZE);
    schedule->squares = reserve(&builder, colours->orders);
    builder.whole_current = reserve(&builder, 2 * VECTOR_SIZE);
    builder.spare_spinors = reserve(&builder, gluons / 2 * SPINOR_SIZE);
    for (int i = 0; i < colours->orders; i++) {
        int reverse = 0, key = key_of((List){colours->order[i], gluons}, true);
        while (key_of((List){colours->order[reverse], gluons}, false) != key)
            reverse++;
        if (reverse > i) {
            add_amplitude(&builder, i);
            add_amplitude(&builder, reverse);
        }
    }
    assert(schedule->workspace <= (gluons < MOST_GLUONS ? SMALL_WORKSPACE : LARGE_WORKSPACE));
}
