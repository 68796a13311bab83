/* The names and descriptions of results. */
#include "driver/driver.h"

#define ERROR(name, text) {CUDA_ERROR_##name, "CUDA_ERROR_" #name, text}

static const struct {
    CUresult code;
    const char *name, *text;
} results[] = {
    {CUDA_SUCCESS, "CUDA_SUCCESS", "no error"},
    ERROR(INVALID_VALUE, "invalid argument"),
    ERROR(OUT_OF_MEMORY, "out of memory"),
    ERROR(NOT_INITIALIZED, "initialization error"),
    ERROR(DEINITIALIZED, "driver shutting down"),
    ERROR(PROFILER_DISABLED, "profiler disabled"),
    ERROR(PROFILER_NOT_INITIALIZED, "profiler not initialized"),
    ERROR(PROFILER_ALREADY_STARTED, "profiler already started"),
    ERROR(PROFILER_ALREADY_STOPPED, "profiler already stopped"),
    ERROR(STUB_LIBRARY, "the CUDA driver is a stub library"),
    ERROR(DEVICE_UNAVAILABLE, "device unavailable"),
    ERROR(NO_DEVICE, "no CUDA-capable device is detected"),
    ERROR(INVALID_DEVICE, "invalid device ordinal"),
    ERROR(DEVICE_NOT_LICENSED, "device not licensed"),
    ERROR(INVALID_IMAGE, "device kernel image is invalid"),
    ERROR(INVALID_CONTEXT, "invalid device context"),
    ERROR(CONTEXT_ALREADY_CURRENT, "context already current"),
    ERROR(MAP_FAILED, "map failed"),
    ERROR(UNMAP_FAILED, "unmap failed"),
    ERROR(ARRAY_IS_MAPPED, "array is mapped"),
    ERROR(ALREADY_MAPPED, "already mapped"),
    ERROR(NO_BINARY_FOR_GPU, "no kernel image is available for execution on the device"),
    ERROR(ALREADY_ACQUIRED, "already acquired"),
    ERROR(NOT_MAPPED, "not mapped"),
    ERROR(NOT_MAPPED_AS_ARRAY, "not mapped as array"),
    ERROR(NOT_MAPPED_AS_POINTER, "not mapped as pointer"),
    ERROR(ECC_UNCORRECTABLE, "ECC uncorrectable"),
    ERROR(UNSUPPORTED_LIMIT, "limit is not supported on this architecture"),
    ERROR(CONTEXT_ALREADY_IN_USE, "context already in use"),
    ERROR(PEER_ACCESS_UNSUPPORTED, "peer access is not supported between these two devices"),
    ERROR(INVALID_PTX, "a PTX JIT compilation failed"),
    ERROR(INVALID_GRAPHICS_CONTEXT, "invalid graphics context"),
    ERROR(NVLINK_UNCORRECTABLE, "nvlink uncorrectable"),
    ERROR(JIT_COMPILER_NOT_FOUND, "JIT compiler not found"),
    ERROR(UNSUPPORTED_PTX_VERSION, "unsupported PTX version"),
    ERROR(JIT_COMPILATION_DISABLED, "JIT compilation disabled"),
    ERROR(UNSUPPORTED_EXEC_AFFINITY, "unsupported exec affinity"),
    ERROR(UNSUPPORTED_DEVSIDE_SYNC, "unsupported devside sync"),
    ERROR(INVALID_SOURCE, "invalid source"),
    ERROR(FILE_NOT_FOUND, "file not found"),
    ERROR(SHARED_OBJECT_SYMBOL_NOT_FOUND, "shared object symbol not found"),
    ERROR(SHARED_OBJECT_INIT_FAILED, "shared object init failed"),
    ERROR(OPERATING_SYSTEM, "a call to the operating system failed"),
    ERROR(INVALID_HANDLE, "invalid resource handle"),
    ERROR(ILLEGAL_STATE, "illegal state"),
    ERROR(LOSSY_QUERY, "lossy query"),
    ERROR(NOT_FOUND, "named symbol not found"),
    ERROR(NOT_READY, "device not ready"),
    ERROR(ILLEGAL_ADDRESS, "an illegal memory access was encountered"),
    ERROR(LAUNCH_OUT_OF_RESOURCES, "too many resources requested for launch"),
    ERROR(LAUNCH_TIMEOUT, "the launch timed out and was terminated"),
    ERROR(LAUNCH_INCOMPATIBLE_TEXTURING, "launch incompatible texturing"),
    ERROR(PEER_ACCESS_ALREADY_ENABLED, "peer access is already enabled"),
    ERROR(PEER_ACCESS_NOT_ENABLED, "peer access has not been enabled"),
    ERROR(PRIMARY_CONTEXT_ACTIVE, "primary context active"),
    ERROR(CONTEXT_IS_DESTROYED, "context is destroyed"),
    ERROR(ASSERT, "device-side assert triggered"),
    ERROR(TOO_MANY_PEERS, "too many peers"),
    ERROR(HOST_MEMORY_ALREADY_REGISTERED, "host memory already registered"),
    ERROR(HOST_MEMORY_NOT_REGISTERED, "host memory not registered"),
    ERROR(HARDWARE_STACK_ERROR, "hardware stack error"),
    ERROR(ILLEGAL_INSTRUCTION, "an illegal instruction was encountered"),
    ERROR(MISALIGNED_ADDRESS, "misaligned address"),
    ERROR(INVALID_ADDRESS_SPACE, "invalid address space"),
    ERROR(INVALID_PC, "invalid program counter"),
    ERROR(LAUNCH_FAILED, "unspecified launch failure"),
    ERROR(COOPERATIVE_LAUNCH_TOO_LARGE, "cooperative launch too large"),
    ERROR(NOT_PERMITTED, "operation not permitted"),
    ERROR(NOT_SUPPORTED, "operation not supported"),
    ERROR(SYSTEM_NOT_READY, "system not ready"),
    ERROR(SYSTEM_DRIVER_MISMATCH, "system driver mismatch"),
    ERROR(COMPAT_NOT_SUPPORTED_ON_DEVICE, "compat not supported on device"),
    ERROR(MPS_CONNECTION_FAILED, "MPS connection failed"),
    ERROR(MPS_RPC_FAILURE, "MPS RPC failure"),
    ERROR(MPS_SERVER_NOT_READY, "MPS server not ready"),
    ERROR(MPS_MAX_CLIENTS_REACHED, "MPS max clients reached"),
    ERROR(MPS_MAX_CONNECTIONS_REACHED, "MPS max connections reached"),
    ERROR(MPS_CLIENT_TERMINATED, "MPS client terminated"),
    ERROR(CDP_NOT_SUPPORTED, "CDP not supported"),
    ERROR(CDP_VERSION_MISMATCH, "CDP version mismatch"),
    ERROR(STREAM_CAPTURE_UNSUPPORTED, "stream capture unsupported"),
    ERROR(STREAM_CAPTURE_INVALIDATED, "stream capture invalidated"),
    ERROR(STREAM_CAPTURE_MERGE, "stream capture merge"),
    ERROR(STREAM_CAPTURE_UNMATCHED, "stream capture unmatched"),
    ERROR(STREAM_CAPTURE_UNJOINED, "stream capture unjoined"),
    ERROR(STREAM_CAPTURE_ISOLATION, "stream capture isolation"),
    ERROR(STREAM_CAPTURE_IMPLICIT, "stream capture implicit"),
    ERROR(CAPTURED_EVENT, "captured event"),
    ERROR(STREAM_CAPTURE_WRONG_THREAD, "stream capture wrong thread"),
    ERROR(TIMEOUT, "a wait timed out"),
    ERROR(GRAPH_EXEC_UPDATE_FAILURE, "graph exec update failure"),
    ERROR(EXTERNAL_DEVICE, "external device"),
    ERROR(INVALID_CLUSTER_SIZE, "invalid cluster size"),
    ERROR(UNKNOWN, "unknown error"),
};

static CUresult look_up(CUresult code, bool name, const char **out)
{
    if (!out)
        return CUDA_ERROR_INVALID_VALUE;
    *out = NULL;
    for (size_t i = 0; i < sizeof results / sizeof *results; i++)
        if (results[i].code == code)
            *out = name ? results[i].name : results[i].text;
    return *out ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuGetErrorName(CUresult error, const char **name)
{
    return look_up(error, true, name);
}

CUresult cuGetErrorString(CUresult error, const char **text)
{
    return look_up(error, false, text);
}
