/* NVTX marks and ranges. All is inline, and the state is in weak symbols that a program's files
 * share, so no library is needed. The runtime, if it is linked, records them for a profile. */
#ifndef HEDDLE_NVTOOLSEXT_H
#define HEDDLE_NVTOOLSEXT_H

#include "../heddle/nvtx_hook.h"

#include <stddef.h>
#include <stdint.h>

#define NVTX_VERSION 3
#define NVTX_API
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))
#define NVTX_NO_PUSH_POP_TRACKING (-2)

#ifdef __cplusplus
extern "C" {
#endif

typedef uint64_t nvtxRangeId_t;
typedef struct nvtxDomainRegistration_st *nvtxDomainHandle_t;
typedef struct nvtxStringRegistration_st *nvtxStringHandle_t;

typedef enum nvtxColorType_t { NVTX_COLOR_UNKNOWN, NVTX_COLOR_ARGB } nvtxColorType_t;

typedef enum nvtxMessageType_t {
    NVTX_MESSAGE_UNKNOWN,
    NVTX_MESSAGE_TYPE_ASCII,
    NVTX_MESSAGE_TYPE_UNICODE,
    NVTX_MESSAGE_TYPE_REGISTERED
} nvtxMessageType_t;

typedef enum nvtxPayloadType_t {
    NVTX_PAYLOAD_UNKNOWN,
    NVTX_PAYLOAD_TYPE_UNSIGNED_INT64,
    NVTX_PAYLOAD_TYPE_INT64,
    NVTX_PAYLOAD_TYPE_DOUBLE,
    NVTX_PAYLOAD_TYPE_UNSIGNED_INT32,
    NVTX_PAYLOAD_TYPE_INT32,
    NVTX_PAYLOAD_TYPE_FLOAT
} nvtxPayloadType_t;

typedef union nvtxMessageValue_t {
    const char *ascii;
    const wchar_t *unicode;
    nvtxStringHandle_t registered;
} nvtxMessageValue_t;

typedef struct nvtxEventAttributes_v2 {
    uint16_t version, size;
    uint32_t category;
    int32_t colorType;
    uint32_t color;
    int32_t payloadType, reserved0;
    union payload_t {
        uint64_t ullValue;
        int64_t llValue;
        double dValue;
        uint32_t uiValue;
        int32_t iValue;
        float fValue;
    } payload;
    int32_t messageType;
    nvtxMessageValue_t message;
} nvtxEventAttributes_t;

/* Each domain has its own stack in each thread. A domain's handle is its number; 0 is the default.
 */
enum { __HEDDLE_NVTX_DOMAINS = 64 };
#define __HEDDLE_NVTX_STATE __attribute__((weak, visibility("default")))
/* NOLINTBEGIN(misc-definitions-in-headers): they are weak */
__HEDDLE_NVTX_STATE __thread int __heddle_nvtx_depths[__HEDDLE_NVTX_DOMAINS];
__HEDDLE_NVTX_STATE uint64_t __heddle_nvtx_ranges;
__HEDDLE_NVTX_STATE uintptr_t __heddle_nvtx_domains;
/* NOLINTEND(misc-definitions-in-headers) */
#undef __HEDDLE_NVTX_STATE

/* A registered string is a copy of the text, after a character that says whether it is wide. */
static __inline__ void __heddle_nvtx_tell(int what, uint64_t number, int type, const void *message)
{
    if (type == NVTX_MESSAGE_TYPE_REGISTERED && message) {
        type = *(const wchar_t *)message;
        message = (const wchar_t *)message + 1;
    }
    if (__cudaTraceRange)
        __cudaTraceRange(what, number,
                         type == NVTX_MESSAGE_TYPE_ASCII ? (const char *)message : NULL,
                         type == NVTX_MESSAGE_TYPE_UNICODE ? (const wchar_t *)message : NULL);
}

static __inline__ nvtxStringHandle_t __heddle_nvtx_register(int type, const void *text, size_t size)
{
    wchar_t *copy = (wchar_t *)__builtin_malloc(sizeof *copy + size);
    if (copy) {
        *copy = (wchar_t)type;
        __builtin_memcpy(copy + 1, text, size);
    }
    return (nvtxStringHandle_t)copy;
}

/* A push and a pop both give the level of the range, from 0. Popping an empty stack gives -1. */
static __inline__ int __heddle_nvtx_push(nvtxDomainHandle_t domain, int type, const void *message)
{
    if ((uintptr_t)domain >= __HEDDLE_NVTX_DOMAINS)
        return NVTX_NO_PUSH_POP_TRACKING;
    __heddle_nvtx_tell(__HEDDLE_NVTX_PUSH, (uintptr_t)domain, type, message);
    return __heddle_nvtx_depths[(uintptr_t)domain]++;
}

static __inline__ int nvtxDomainRangePop(nvtxDomainHandle_t domain)
{
    if ((uintptr_t)domain >= __HEDDLE_NVTX_DOMAINS)
        return NVTX_NO_PUSH_POP_TRACKING;
    if (!__heddle_nvtx_depths[(uintptr_t)domain])
        return -1;
    __heddle_nvtx_tell(__HEDDLE_NVTX_POP, (uintptr_t)domain, NVTX_MESSAGE_UNKNOWN, NULL);
    return --__heddle_nvtx_depths[(uintptr_t)domain];
}

static __inline__ int nvtxRangePop(void)
{
    return nvtxDomainRangePop(NULL);
}

static __inline__ nvtxRangeId_t __heddle_nvtx_start(int type, const void *message)
{
    nvtxRangeId_t range = __atomic_add_fetch(&__heddle_nvtx_ranges, 1, __ATOMIC_RELAXED);
    __heddle_nvtx_tell(__HEDDLE_NVTX_START, range, type, message);
    return range;
}

/* The calls that take a message, for each of its three forms. */
#define __HEDDLE_NVTX_EVENTS(form, Message, parts)                               \
    static __inline__ void nvtxMark##form(const Message *message)                \
    {                                                                            \
        __heddle_nvtx_tell(__HEDDLE_NVTX_MARK, 0, parts(message));               \
    }                                                                            \
    static __inline__ int nvtxRangePush##form(const Message *message)            \
    {                                                                            \
        return __heddle_nvtx_push(NULL, parts(message));                         \
    }                                                                            \
    static __inline__ nvtxRangeId_t nvtxRangeStart##form(const Message *message) \
    {                                                                            \
        return __heddle_nvtx_start(parts(message));                              \
    }
#define __HEDDLE_NVTX_NARROW(text) NVTX_MESSAGE_TYPE_ASCII, (text)
#define __HEDDLE_NVTX_WIDE(text) NVTX_MESSAGE_TYPE_UNICODE, (text)
#define __HEDDLE_NVTX_EVENT(event) \
    (event) ? (event)->messageType : 0, (event) ? (event)->message.ascii : NULL
__HEDDLE_NVTX_EVENTS(A, char, __HEDDLE_NVTX_NARROW)
__HEDDLE_NVTX_EVENTS(W, wchar_t, __HEDDLE_NVTX_WIDE)
__HEDDLE_NVTX_EVENTS(Ex, nvtxEventAttributes_t, __HEDDLE_NVTX_EVENT)
#undef __HEDDLE_NVTX_EVENTS

static __inline__ int nvtxDomainRangePushEx(nvtxDomainHandle_t domain,
                                            const nvtxEventAttributes_t *event)
{
    return __heddle_nvtx_push(domain, __HEDDLE_NVTX_EVENT(event));
}

static __inline__ nvtxRangeId_t nvtxDomainRangeStartEx(nvtxDomainHandle_t domain,
                                                       const nvtxEventAttributes_t *event)
{
    (void)domain;
    return nvtxRangeStartEx(event);
}

/* Defines a call that names something, in its narrow and wide forms. */
#define __HEDDLE_NVTX_NAMER(call, Thing)                             \
    static __inline__ void call##A(Thing thing, const char *name)    \
    {                                                                \
        (void)thing, (void)name;                                     \
    }                                                                \
    static __inline__ void call##W(Thing thing, const wchar_t *name) \
    {                                                                \
        (void)thing, (void)name;                                     \
    }
__HEDDLE_NVTX_NAMER(nvtxNameCategory, uint32_t)
__HEDDLE_NVTX_NAMER(nvtxNameOsThread, uint32_t)

#define __HEDDLE_NVTX_DOMAIN_CALLS(form, Character, parts)                                         \
    static __inline__ nvtxDomainHandle_t nvtxDomainCreate##form(const Character *name)             \
    {                                                                                              \
        (void)name;                                                                                \
        return (nvtxDomainHandle_t)__atomic_add_fetch(&__heddle_nvtx_domains, 1,                   \
                                                      __ATOMIC_RELAXED);                           \
    }                                                                                              \
    static __inline__ nvtxStringHandle_t nvtxDomainRegisterString##form(nvtxDomainHandle_t domain, \
                                                                        const Character *text)     \
    {                                                                                              \
        (void)domain;                                                                              \
        size_t length = 0;                                                                         \
        while (text && text[length])                                                               \
            length++;                                                                              \
        return text ? __heddle_nvtx_register(parts(text), (length + 1) * sizeof *text) : NULL;     \
    }                                                                                              \
    static __inline__ void nvtxDomainNameCategory##form(nvtxDomainHandle_t domain,                 \
                                                        uint32_t category, const Character *name)  \
    {                                                                                              \
        (void)domain, (void)category, (void)name;                                                  \
    }
__HEDDLE_NVTX_DOMAIN_CALLS(A, char, __HEDDLE_NVTX_NARROW)
__HEDDLE_NVTX_DOMAIN_CALLS(W, wchar_t, __HEDDLE_NVTX_WIDE)
#undef __HEDDLE_NVTX_DOMAIN_CALLS

static __inline__ void nvtxInitialize(const void *reserved)
{
    (void)reserved;
}

static __inline__ void nvtxRangeEnd(nvtxRangeId_t range)
{
    __heddle_nvtx_tell(__HEDDLE_NVTX_END, range, NVTX_MESSAGE_UNKNOWN, NULL);
}

static __inline__ void nvtxDomainRangeEnd(nvtxDomainHandle_t domain, nvtxRangeId_t range)
{
    (void)domain;
    nvtxRangeEnd(range);
}

static __inline__ void nvtxDomainMarkEx(nvtxDomainHandle_t domain,
                                        const nvtxEventAttributes_t *event)
{
    (void)domain;
    nvtxMarkEx(event);
}

static __inline__ void nvtxDomainDestroy(nvtxDomainHandle_t domain)
{
    (void)domain;
}

#define nvtxMark nvtxMarkA
#define nvtxRangePush nvtxRangePushA
#define nvtxRangeStart nvtxRangeStartA
#define nvtxNameCategory nvtxNameCategoryA
#define nvtxNameOsThread nvtxNameOsThreadA
#define nvtxDomainCreate nvtxDomainCreateA
#define nvtxDomainRegisterString nvtxDomainRegisterStringA
#define nvtxDomainNameCategory nvtxDomainNameCategoryA

#ifdef __cplusplus
}
#endif

#endif
