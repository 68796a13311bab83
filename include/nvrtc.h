/* NVRTC: compiles CUDA C++ to PTX while a program runs. Link with -lnvrtc. */
#ifndef __NVRTC_H__
#define __NVRTC_H__

#include <stdlib.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
#define __HEDDLE_RESULT(name, number) name = (number),
#include "heddle/nvrtc_results.def"
#undef __HEDDLE_RESULT
} nvrtcResult;

typedef struct _nvrtcProgram *nvrtcProgram;

#pragma GCC visibility push(default)

const char *nvrtcGetErrorString(nvrtcResult result);
nvrtcResult nvrtcVersion(int *major, int *minor);
nvrtcResult nvrtcGetNumSupportedArchs(int *count);
nvrtcResult nvrtcGetSupportedArchs(int *list);

/* The source, and the headers that it may include by these names. All are copied. */
nvrtcResult nvrtcCreateProgram(nvrtcProgram *program, const char *source, const char *name,
                               int headerCount, const char *const *headers,
                               const char *const *headerNames);
nvrtcResult nvrtcDestroyProgram(nvrtcProgram *program);
nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int optionCount, const char *const *options);

/* An expression names a kernel, or is the address of a variable. Its instance is compiled. */
nvrtcResult nvrtcAddNameExpression(nvrtcProgram program, const char *expression);
nvrtcResult nvrtcGetLoweredName(nvrtcProgram program, const char *expression, const char **name);

/* Sizes count the closing zero. The "cubin" of a program built for sm_NN holds its PTX. */
nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram program, size_t *size);
nvrtcResult nvrtcGetProgramLog(nvrtcProgram program, char *buffer);
nvrtcResult nvrtcGetPTXSize(nvrtcProgram program, size_t *size);
nvrtcResult nvrtcGetPTX(nvrtcProgram program, char *buffer);
nvrtcResult nvrtcGetCUBINSize(nvrtcProgram program, size_t *size);
nvrtcResult nvrtcGetCUBIN(nvrtcProgram program, char *buffer);

/* The options that ask for these formats are refused, so they are always empty. */
nvrtcResult nvrtcGetLTOIRSize(nvrtcProgram program, size_t *size);
nvrtcResult nvrtcGetLTOIR(nvrtcProgram program, char *buffer);
nvrtcResult nvrtcGetNVVMSize(nvrtcProgram program, size_t *size);
nvrtcResult nvrtcGetNVVM(nvrtcProgram program, char *buffer);
nvrtcResult nvrtcGetOptiXIRSize(nvrtcProgram program, size_t *size);
nvrtcResult nvrtcGetOptiXIR(nvrtcProgram program, char *buffer);

/* The callback is asked before and after the compiler runs; 1 cancels. */
nvrtcResult nvrtcSetFlowCallback(nvrtcProgram program, int (*callback)(void *payload, void *),
                                 void *payload);

/* A program's own headers are never precompiled. The calls about their heap are not supported. */
nvrtcResult nvrtcGetPCHCreateStatus(nvrtcProgram program);
nvrtcResult nvrtcGetPCHHeapSize(size_t *size);
nvrtcResult nvrtcSetPCHHeapSize(size_t size);
nvrtcResult nvrtcGetPCHHeapSizeRequired(nvrtcProgram program, size_t *size);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#if defined(__cplusplus) && defined(NVRTC_GET_TYPE_NAME) && NVRTC_GET_TYPE_NAME
#include <cxxabi.h>
#include <string>
#include <typeinfo>

/* A host type as source text, for a name expression. */
inline nvrtcResult nvrtcGetTypeName(const std::type_info &type, std::string *name)
{
    char *text = name ? abi::__cxa_demangle(type.name(), 0, 0, 0) : 0;
    if (!text)
        return name ? NVRTC_ERROR_INTERNAL_ERROR : NVRTC_ERROR_INVALID_INPUT;
    *name = text;
    free(text);
    return NVRTC_SUCCESS;
}

/* typeid drops const and references, except from a template's argument. */
template <class _Type> struct __heddle_named {
};

template <class _Type> nvrtcResult nvrtcGetTypeName(std::string *name)
{
    nvrtcResult result = nvrtcGetTypeName(typeid(__heddle_named<_Type>), name);
    if (result == NVRTC_SUCCESS) {
        size_t first = name->find('<') + 1;
        *name = name->substr(first, name->rfind('>') - first);
    }
    return result;
}
#endif

#endif
