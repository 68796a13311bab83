/* The counting of some blocks of one launch. One lock, which launch.c takes, covers all of it. */
#ifndef HEDDLE_TOOLS_PROFILE_SAMPLE_H
#define HEDDLE_TOOLS_PROFILE_SAMPLE_H

#include "interp/machine.h"
#include "tools/profile/record.h"

/* What a step would be on a GPU. */
typedef struct {
    uint32_t site;
    uint8_t instructions, slots, operations;
    uint8_t slot_metric, operation_metric; /* METRIC_COUNT for none */
    bool is_loop_exit;
} StepCost;

/* What all launches with one record have in common. */
typedef struct {
    KernelRecord *record;
    StepCost *steps;
    uint32_t step_count;
} Layout;

typedef struct {
    Metrics metrics;
    uint64_t lowest, highest; /* of its global addresses; the second is 0 if there was none */
    uint64_t last_warp, last_address;
} SiteSample;

typedef struct {
    InterpObserver observer;
    const Layout *layout;
    int device;
    uint64_t blocks, steps;
    SiteSample *sites;
    struct {
        uint64_t warps, lanes;
    } *executions; /* by step */
} Sample;

/* What is kept for each warp of a running block. */
typedef struct {
    uint64_t serial; /* among all warps; divided by INTERP_MAX_WARPS, the block's */
    uint32_t lanes;  /* that it was born with */
    uint32_t blamed; /* lanes whose last parting was worth mending; and where that was: */
    uint32_t partings[IR_WARP_SIZE];
    bool is_waiting; /* for a load, so that another adds no wait */
} WarpSample;

/* layout.c. Makes the record, all but its launch; NULL if the journal is full. */
Layout *layout_create(const InterpProgram *program);

/* sample.c */
extern const InterpObserver sample_observer;
void sample_open(Sample *sample, const Layout *layout);

/* Whether the blocks that this thread starts are counted, or only run. */
void sample_set_counting(bool is_counting);

/* Ends the counting. The sites then stand for `blocks`, and are the caller's to free. */
void sample_close(Sample *sample, const IrLaunch *launch, const IrFunction *entry, uint64_t blocks);

/* Charges the branch that left lanes out of this step with their share of `amount`. */
void sample_blame(Sample *sample, const InterpGroup *group, Metric metric, double amount);
WarpSample *sample_warp(const InterpGroup *group);
uint32_t sample_site(const Sample *sample, const InterpGroup *group);

/* request.c */
void request_count(const InterpGroup *group, const InterpRow places, uint32_t size);

#endif
