/* The changes that can be advised: where each applies, and what the counts would be after it. */
#ifndef HEDDLE_TOOLS_PROFILE_REPORT_RULES_H
#define HEDDLE_TOOLS_PROFILE_REPORT_RULES_H

#include "tools/profile/report/profile.h"

/* The launches of one record, as they are. */
typedef struct {
    Arena *arena;
    const Model *model;
    const KernelRecord *record;
    Workload workload;
    double warps, fresh_loaded, fresh_stored; /* in one launch */
} Subject;

typedef struct {
    const char *cause;
    double least_speedup;
    double confidence; /* the share of the gain that the change usually brings */

    /* A change at sites: those that have the shape, or else that the function accepts. */
    Shape shape;
    bool (*applies)(const Subject *subject, const Access *access);
    void (*mend_site)(Metrics *metrics);

    /* Or a change to the launch; false if it does not apply. */
    bool (*mend_launch)(const Subject *subject, Workload *workload);

    /* NULL: the site's pattern says it. A launch has no access. */
    const char *(*describe)(const Subject *subject, const Access *access);
    const char *cure;
} Rule;

extern const Rule rules[]; /* those for the launch last */
extern const size_t rule_count;

#endif
