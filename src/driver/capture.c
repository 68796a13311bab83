/*
 * Stream capture. Each stream that takes part, and each event recorded in one, has a strand: the
 * nodes that whatever follows it depends on. Waiting for such an event is how a stream joins in.
 * A forbidden call invalidates the capture, which then refuses all but its end.
 */
#include "driver/capture.h"

#include "driver/graph.h"

typedef struct Capture {
    uint64_t id;
    Graph *graph;
    bool owns_graph, invalid;
    const Stream *origin;
    CUstreamCaptureMode mode;
    pthread_t thread;
    LIST_ENTRY(Capture) link;
} Capture;

typedef struct Strand {
    Capture *capture;
    const void *owner; /* NULL once that is destroyed */
    bool is_stream;
    NodeList nodes;
    LIST_ENTRY(Strand) link;
} Strand;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static LIST_HEAD(, Capture) captures;
static LIST_HEAD(, Strand) strands;
static atomic_uint capture_count;
static uint64_t last_id;
static HOST_THREAD_LOCAL CUstreamCaptureMode thread_mode;

#define CAPTURE_EACH(type, item, list) \
    for (__typeof__(type) *(item) = LIST_FIRST(&(list)); (item); (item) = LIST_NEXT(item, link))

/* All static functions here need the lock. */

static Strand *strand_of(const void *owner)
{
    CAPTURE_EACH (Strand, strand, strands)
        if (strand->owner == owner)
            return strand;
    return NULL;
}

static Strand *add_strand(Capture *capture, const void *owner, bool is_stream)
{
    Strand *strand = malloc(sizeof *strand);
    if (strand) {
        *strand = (Strand){.capture = capture, .owner = owner, .is_stream = is_stream};
        LIST_INSERT_HEAD(&strands, strand, link);
    }
    return strand;
}

static void drop_strand(Strand *strand)
{
    LIST_REMOVE(strand, link);
    node_list_clear(&strand->nodes);
    free(strand);
}

static CUresult spoil(Capture *capture, CUresult why)
{
    capture->invalid = true;
    return why;
}

static CUresult extend(Strand *strand, const CUgraphNode *nodes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!node_list_has(&strand->nodes, nodes[i]) && !node_list_push(&strand->nodes, nodes[i]))
            return spoil(strand->capture, CUDA_ERROR_OUT_OF_MEMORY);
    return CUDA_SUCCESS;
}

static void end(Capture *capture)
{
    for (Strand *strand = LIST_FIRST(&strands), *next; strand; strand = next) {
        next = LIST_NEXT(strand, link);
        if (strand->capture == capture)
            drop_strand(strand);
    }
    capture->graph->is_captured = false;
    if (capture->owns_graph)
        graph_destroy(capture->graph);
    LIST_REMOVE(capture, link);
    capture_count--;
    free(capture);
}

/* ---- What is forbidden ---- */

/* The legacy stream would have to wait for a blocking stream whose work is not there to wait for.
 */
static CUresult check_implicit(const Stream *stream, bool spoils)
{
    CUresult result = CUDA_SUCCESS;
    CAPTURE_EACH (Strand, strand, strands) {
        const Stream *other = strand->is_stream ? strand->owner : NULL;
        if (other && other->context->legacy == stream && !(other->flags & CU_STREAM_NON_BLOCKING)) {
            result = CUDA_ERROR_STREAM_CAPTURE_IMPLICIT;
            strand->capture->invalid |= spoils;
        }
    }
    return result;
}

static CUresult check_stream(const Stream *stream, bool *captured)
{
    const Strand *strand = strand_of(stream);
    *captured = strand;
    if (!strand)
        return check_implicit(stream, true);
    return strand->capture->invalid ? CUDA_ERROR_STREAM_CAPTURE_INVALIDATED : CUDA_SUCCESS;
}

CUresult capture_stream(CUstream handle, Stream **stream, bool *captured)
{
    *captured = false;
    DRIVER_TRY(driver_any_stream(handle, stream));
    return capture_count ? DRIVER_LOCKED(&lock, check_stream(*stream, captured)) : CUDA_SUCCESS;
}

static CUresult forbid_stream(const Stream *stream)
{
    const Strand *strand = strand_of(stream);
    return strand ? spoil(strand->capture, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED)
                  : check_implicit(stream, true);
}

CUresult capture_forbid_stream(const Stream *stream)
{
    return capture_count ? DRIVER_LOCKED(&lock, forbid_stream(stream)) : CUDA_SUCCESS;
}

static CUresult forbid_event(const Event *event)
{
    const Strand *strand = strand_of(event);
    return strand ? spoil(strand->capture, CUDA_ERROR_CAPTURED_EVENT) : CUDA_SUCCESS;
}

CUresult capture_forbid_event(const Event *event)
{
    return capture_count ? DRIVER_LOCKED(&lock, forbid_event(event)) : CUDA_SUCCESS;
}

static CUresult forbid_context(const Context *context)
{
    CUresult result = CUDA_SUCCESS;
    CAPTURE_EACH (Strand, strand, strands)
        if (strand->is_stream && strand->owner &&
            ((const Stream *)strand->owner)->context == context)
            result = spoil(strand->capture, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
    return result;
}

CUresult capture_forbid_context(const Context *context)
{
    return capture_count ? DRIVER_LOCKED(&lock, forbid_context(context)) : CUDA_SUCCESS;
}

static CUresult forbid_unsafe(void)
{
    CUresult result = CUDA_SUCCESS;
    CAPTURE_EACH (Capture, capture, captures) {
        bool applies = pthread_equal(capture->thread, pthread_self())
                           ? capture->mode != CU_STREAM_CAPTURE_MODE_RELAXED
                           : capture->mode == CU_STREAM_CAPTURE_MODE_GLOBAL &&
                                 thread_mode == CU_STREAM_CAPTURE_MODE_GLOBAL;
        if (applies && thread_mode != CU_STREAM_CAPTURE_MODE_RELAXED)
            result = spoil(capture, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
    }
    return result;
}

CUresult capture_forbid_unsafe(void)
{
    return capture_count ? DRIVER_LOCKED(&lock, forbid_unsafe()) : CUDA_SUCCESS;
}

CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode *mode)
{
    DRIVER_TRY(driver_check(mode && (unsigned)*mode <= CU_STREAM_CAPTURE_MODE_RELAXED));
    CUstreamCaptureMode former = thread_mode;
    thread_mode = *mode;
    *mode = former;
    return CUDA_SUCCESS;
}

/* ---- Capturing ---- */

/* Another thread may have ended the capture since the caller looked. */
static CUresult active_strand(const Stream *stream, Strand **strand)
{
    *strand = strand_of(stream);
    if (!*strand)
        return CUDA_ERROR_ILLEGAL_STATE;
    return (*strand)->capture->invalid ? CUDA_ERROR_STREAM_CAPTURE_INVALIDATED : CUDA_SUCCESS;
}

static CUresult add(const Stream *stream, CUgraphNodeParams *parameters, CUgraphNode *node)
{
    Strand *strand;
    DRIVER_TRY(active_strand(stream, &strand));
    DRIVER_TRY(cuGraphAddNode(node, strand->capture->graph, strand->nodes.items,
                              strand->nodes.count, parameters));
    strand->nodes.count = 0;
    return extend(strand, node, 1);
}

CUresult capture_add(Stream *stream, CUgraphNodeParams *parameters, CUgraphNode *node)
{
    return DRIVER_LOCKED(&lock, add(stream, parameters, node ? node : &(CUgraphNode){0}));
}

static CUresult record(const Stream *stream, const Event *event)
{
    Strand *from, *strand = strand_of(event);
    DRIVER_TRY(active_strand(stream, &from));
    if (!strand && !(strand = add_strand(from->capture, event, false)))
        return CUDA_ERROR_OUT_OF_MEMORY;
    strand->capture = from->capture;
    strand->nodes.count = 0;
    return extend(strand, from->nodes.items, from->nodes.count);
}

CUresult capture_record(Stream *stream, const Event *event)
{
    return DRIVER_LOCKED(&lock, record(stream, event));
}

static CUresult follow(const Stream *stream, Event *event, bool is_external, bool *done)
{
    Strand *strand = strand_of(stream);
    const Strand *source = strand_of(event);
    *done = strand || source;
    if (strand && is_external)
        return add(
            stream,
            &(CUgraphNodeParams){.type = CU_GRAPH_NODE_TYPE_WAIT_EVENT, .eventWait = {event}},
            &(CUgraphNode){0});
    if (!source) {
        EventState state;
        return !strand || event_read(event, &state)
                   ? CUDA_SUCCESS
                   : spoil(strand->capture, CUDA_ERROR_STREAM_CAPTURE_ISOLATION);
    }
    if (source->capture->invalid)
        return CUDA_ERROR_STREAM_CAPTURE_INVALIDATED;
    if (stream == stream->context->legacy)
        return spoil(source->capture, CUDA_ERROR_STREAM_CAPTURE_IMPLICIT);
    if (strand && strand->capture != source->capture)
        return spoil(strand->capture, spoil(source->capture, CUDA_ERROR_STREAM_CAPTURE_MERGE));
    if (!strand && !(strand = add_strand(source->capture, stream, true)))
        return CUDA_ERROR_OUT_OF_MEMORY;
    return extend(strand, source->nodes.items, source->nodes.count);
}

CUresult capture_wait(Stream *stream, Event *event, bool is_external, bool *done)
{
    *done = false;
    return capture_count ? DRIVER_LOCKED(&lock, follow(stream, event, is_external, done))
                         : CUDA_SUCCESS;
}

void capture_forget(const void *owner)
{
    if (!capture_count)
        return;
    pthread_mutex_lock(&lock);
    Strand *strand = strand_of(owner);
    if (strand && strand->capture->origin == owner)
        end(strand->capture);
    else if (strand && strand->is_stream)
        strand->owner = NULL; /* its work must still be joined */
    else if (strand)
        drop_strand(strand);
    pthread_mutex_unlock(&lock);
}

void capture_abandon_all(const Context *context)
{
    pthread_mutex_lock(&lock);
    forbid_context(context);
    for (Capture *capture = LIST_FIRST(&captures), *next; capture; capture = next) {
        next = LIST_NEXT(capture, link);
        if (capture->origin->context == context)
            end(capture);
    }
    pthread_mutex_unlock(&lock);
}

/* ---- Beginning and ending ---- */

static CUresult begin(const Stream *stream, Graph *given, const CUgraphNode *after, size_t count,
                      CUstreamCaptureMode mode)
{
    if (strand_of(stream) || (given && given->is_captured))
        return CUDA_ERROR_ILLEGAL_STATE;
    Capture *capture = malloc(sizeof *capture);
    Graph *graph = given || !capture ? given : graph_create(0);
    if (!capture || !graph) {
        free(capture);
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    *capture = (Capture){.id = ++last_id,
                         .graph = graph,
                         .owns_graph = !given,
                         .origin = stream,
                         .mode = mode,
                         .thread = pthread_self()};
    graph->is_captured = true;
    LIST_INSERT_HEAD(&captures, capture, link);
    capture_count++;
    Strand *strand = add_strand(capture, stream, true);
    if (strand && !extend(strand, after, count))
        return CUDA_SUCCESS;
    end(capture);
    return CUDA_ERROR_OUT_OF_MEMORY;
}

static CUresult check_beginning(CUstream *stream, CUstreamCaptureMode mode)
{
    DRIVER_TRY(driver_any_stream(*stream, stream));
    DRIVER_TRY(driver_check((unsigned)mode <= CU_STREAM_CAPTURE_MODE_RELAXED));
    return *stream == (*stream)->context->legacy ? CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED
                                                 : CUDA_SUCCESS;
}

CUresult cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode mode)
{
    DRIVER_TRY(check_beginning(&stream, mode));
    return DRIVER_LOCKED(&lock, begin(stream, NULL, NULL, 0, mode));
}

/* The data of an edge can only allow an overlap, which need not happen. */
CUresult cuStreamBeginCaptureToGraph(CUstream stream, CUgraph graph, const CUgraphNode *after,
                                     const CUgraphEdgeData *edges, size_t count,
                                     CUstreamCaptureMode mode)
{
    (void)edges;
    DRIVER_TRY(check_beginning(&stream, mode));
    DRIVER_TRY(driver_check(graph && graph_has_all(graph, after, count)));
    return DRIVER_LOCKED(&lock, begin(stream, graph, after, count, mode));
}

static CUresult check_joined(const Strand *origin)
{
    uint64_t search;
    DRIVER_TRY(graph_search_back(&origin->nodes, NULL, NULL, &(Node *){0}, &search));
    CAPTURE_EACH (Strand, strand, strands)
        for (size_t i = 0;
             strand->capture == origin->capture && strand->is_stream && i < strand->nodes.count;
             i++)
            if (strand->nodes.items[i]->visit != search)
                return CUDA_ERROR_STREAM_CAPTURE_UNJOINED;
    return CUDA_SUCCESS;
}

static CUresult finish(const Stream *stream, CUgraph *graph)
{
    const Strand *strand = strand_of(stream);
    if (!strand)
        return CUDA_ERROR_ILLEGAL_STATE;
    Capture *capture = strand->capture;
    if (capture->origin != stream)
        return spoil(capture, CUDA_ERROR_STREAM_CAPTURE_UNMATCHED);
    if (capture->mode != CU_STREAM_CAPTURE_MODE_RELAXED &&
        !pthread_equal(capture->thread, pthread_self()))
        return spoil(capture, CUDA_ERROR_STREAM_CAPTURE_WRONG_THREAD);
    CUresult result =
        capture->invalid ? CUDA_ERROR_STREAM_CAPTURE_INVALIDATED : check_joined(strand);
    if (!result && graph) {
        *graph = capture->graph;
        capture->owns_graph = false;
    }
    end(capture);
    return result;
}

CUresult cuStreamEndCapture(CUstream stream, CUgraph *graph)
{
    if (graph)
        *graph = NULL;
    DRIVER_TRY(driver_any_stream(stream, &stream));
    return DRIVER_LOCKED(&lock, finish(stream, graph));
}

/* ---- Looking in ---- */

static CUresult describe(const Stream *stream, CUstreamCaptureStatus *status, cuuint64_t *id,
                         CUgraph *graph, const CUgraphNode **after, size_t *count)
{
    const Strand *strand = strand_of(stream);
    if (!strand)
        return check_implicit(stream, false);
    *status = strand->capture->invalid ? CU_STREAM_CAPTURE_STATUS_INVALIDATED
                                       : CU_STREAM_CAPTURE_STATUS_ACTIVE;
    if (id)
        *id = strand->capture->id;
    if (graph)
        *graph = strand->capture->graph;
    if (after)
        *after = strand->nodes.items;
    if (count)
        *count = strand->nodes.count;
    return CUDA_SUCCESS;
}

CUresult cuStreamGetCaptureInfo(CUstream stream, CUstreamCaptureStatus *status, cuuint64_t *id,
                                CUgraph *graph, const CUgraphNode **after, size_t *count)
{
    DRIVER_TRY(driver_any_stream(stream, &stream));
    DRIVER_TRY(driver_check(status));
    *status = CU_STREAM_CAPTURE_STATUS_NONE;
    return capture_count ? DRIVER_LOCKED(&lock, describe(stream, status, id, graph, after, count))
                         : CUDA_SUCCESS;
}

CUresult cuStreamIsCapturing(CUstream stream, CUstreamCaptureStatus *status)
{
    return cuStreamGetCaptureInfo(stream, status, NULL, NULL, NULL, NULL);
}

static CUresult redirect(const Stream *stream, const CUgraphNode *after, size_t count,
                         unsigned flags)
{
    Strand *strand;
    DRIVER_TRY(active_strand(stream, &strand));
    DRIVER_TRY(driver_check(flags <= CU_STREAM_SET_CAPTURE_DEPENDENCIES &&
                            graph_has_all(strand->capture->graph, after, count)));
    if (flags == CU_STREAM_SET_CAPTURE_DEPENDENCIES)
        strand->nodes.count = 0;
    return extend(strand, after, count);
}

CUresult cuStreamUpdateCaptureDependencies(CUstream stream, CUgraphNode *after, size_t count,
                                           unsigned int flags)
{
    DRIVER_TRY(driver_any_stream(stream, &stream));
    return DRIVER_LOCKED(&lock, redirect(stream, after, count, flags));
}
