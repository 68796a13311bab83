/* Events: a mark in a stream, and the time when it was reached. */
#ifndef HEDDLE_DEVICE_EVENT_H
#define HEDDLE_DEVICE_EVENT_H

#include "device/stream.h"

typedef struct CUevent_st Event;

typedef struct {
    Mark mark;     /* with no stream until the first recording */
    uint64_t time; /* valid once the mark is reached */
} EventState;

/* Of an event that processes share, in memory that they all map. */
typedef struct {
    _Atomic uint64_t recorded, reached;
} EventCounts;

/* Its memory is never freed, only used for another event. */
struct CUevent_st {
    atomic_bool alive;
    Context *context;
    unsigned flags;
    uint64_t recording; /* counts them, so that one that was replaced leaves no trace */
    EventState state;
    EventCounts *shared; /* NULL unless it is */
    TAILQ_ENTRY(CUevent_st) link;
};

Event *event_create(Context *context, unsigned flags); /* NULL when there is no memory */
void event_destroy(Event *event);
void event_destroy_all(const Context *context);

CUresult event_record(Event *event, Stream *stream);

/* Returns whether the latest recording has been reached. */
bool event_read(Event *event, EventState *state);

/* Waits for that recording, whose mark was read. The second makes a stream wait instead. */
void event_wait(const Event *event, Mark mark);
CUresult event_follow_shared(const Event *event, Stream *stream);

#endif
