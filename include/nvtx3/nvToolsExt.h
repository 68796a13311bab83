/* NVTX marks and ranges. Ranges nest and are numbered, but nothing records them. All is inline,
 * and the state is in weak symbols that a program's files share, so no library is needed. */
#ifndef HEDDLE_NVTOOLSEXT_H
#define HEDDLE_NVTOOLSEXT_H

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

/* Both give the level of the range, from 0. Popping an empty stack gives -1. */
static __inline__ int nvtxDomainRangePushEx(nvtxDomainHandle_t domain,
                                            const nvtxEventAttributes_t *event)
{
    (void)event;
    if ((uintptr_t)domain >= __HEDDLE_NVTX_DOMAINS)
        return NVTX_NO_PUSH_POP_TRACKING;
    return __heddle_nvtx_depths[(uintptr_t)domain]++;
}

static __inline__ int nvtxDomainRangePop(nvtxDomainHandle_t domain)
{
    if ((uintptr_t)domain >= __HEDDLE_NVTX_DOMAINS)
        return NVTX_NO_PUSH_POP_TRACKING;
    return __heddle_nvtx_depths[(uintptr_t)domain] ? --__heddle_nvtx_depths[(uintptr_t)domain] : -1;
}

static __inline__ int nvtxRangePop(void)
{
    return nvtxDomainRangePop(NULL);
}

static __inline__ nvtxRangeId_t nvtxDomainRangeStartEx(nvtxDomainHandle_t domain,
                                                       const nvtxEventAttributes_t *event)
{
    (void)domain, (void)event;
    return __atomic_add_fetch(&__heddle_nvtx_ranges, 1, __ATOMIC_RELAXED);
}

/* The calls that take a message, for each of its three forms. */
#define __HEDDLE_NVTX_EVENTS(form, Message)                                      \
    static __inline__ void nvtxMark##form(const Message *message)                \
    {                                                                            \
        (void)message;                                                           \
    }                                                                            \
    static __inline__ int nvtxRangePush##form(const Message *message)            \
    {                                                                            \
        (void)message;                                                           \
        return nvtxDomainRangePushEx(NULL, NULL);                                \
    }                                                                            \
    static __inline__ nvtxRangeId_t nvtxRangeStart##form(const Message *message) \
    {                                                                            \
        (void)message;                                                           \
        return nvtxDomainRangeStartEx(NULL, NULL);                               \
    }
__HEDDLE_NVTX_EVENTS(A, char)
__HEDDLE_NVTX_EVENTS(W, wchar_t)
__HEDDLE_NVTX_EVENTS(Ex, nvtxEventAttributes_t)
#undef __HEDDLE_NVTX_EVENTS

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

#define __HEDDLE_NVTX_DOMAIN_CALLS(form, Character)                                                \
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
        return (nvtxStringHandle_t)text;                                                           \
    }                                                                                              \
    static __inline__ void nvtxDomainNameCategory##form(nvtxDomainHandle_t domain,                 \
                                                        uint32_t category, const Character *name)  \
    {                                                                                              \
        (void)domain, (void)category, (void)name;                                                  \
    }
__HEDDLE_NVTX_DOMAIN_CALLS(A, char)
__HEDDLE_NVTX_DOMAIN_CALLS(W, wchar_t)
#undef __HEDDLE_NVTX_DOMAIN_CALLS

static __inline__ void nvtxInitialize(const void *reserved)
{
    (void)reserved;
}

static __inline__ void nvtxRangeEnd(nvtxRangeId_t range)
{
    (void)range;
}

static __inline__ void nvtxDomainRangeEnd(nvtxDomainHandle_t domain, nvtxRangeId_t range)
{
    (void)domain, (void)range;
}

static __inline__ void nvtxDomainMarkEx(nvtxDomainHandle_t domain,
                                        const nvtxEventAttributes_t *event)
{
    (void)domain, (void)event;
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
