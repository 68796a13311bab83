/* What the calls on streams and events ask of stream capture. With none going on, each is a load.
 */
#ifndef HEDDLE_DRIVER_CAPTURE_H
#define HEDDLE_DRIVER_CAPTURE_H

#include "device/event.h"
#include "driver/driver.h"

/* As driver_stream(), for a call that can be captured. If it is, it must call capture_add(). */
CUresult capture_stream(CUstream handle, Stream **stream, bool *captured);

/* Adds a node after the stream's latest ones. `node` is optional. */
CUresult capture_add(Stream *stream, CUgraphNodeParams *parameters, CUgraphNode *node);

CUresult capture_record(Stream *stream, const Event *event);

/* Sets `*done` if waiting is a matter of capture; else the caller waits in the ordinary way. */
CUresult capture_wait(Stream *stream, Event *event, bool is_external, bool *done);

/* The stream or event is destroyed, or the event is recorded outside any capture. */
void capture_forget(const void *owner);
void capture_abandon_all(const Context *context);

/* These fail, and spoil the captures in question, if a call is not allowed now. */
CUresult capture_forbid_stream(const Stream *stream);
CUresult capture_forbid_event(const Event *event);
CUresult capture_forbid_context(const Context *context);
CUresult capture_forbid_unsafe(void); /* allocating and freeing, which a graph would not repeat */

#endif
