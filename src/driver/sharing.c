/*
 * Memory and events that processes share. An allocation is shared where it lies: its pages are
 * replaced by those of one sparse file in memory, at the offset that its address gives. Another
 * process of the same user opens that file through /proc.
 */
#include "driver/driver.h"

#include "device/event.h"
#include "device/memory.h"
#include "device/pages.h"
#include "driver/pools.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { TICKET_MARK = 0x48656431 };

typedef struct {
    uint32_t mark;
    int32_t process, file;
    uint64_t inode; /* tells the file from one that a later process has under the same numbers */
    uint64_t start, size;
    uint64_t pool; /* its identity, or 0 */
} Ticket;

_Static_assert(sizeof(Ticket) <= CU_IPC_HANDLE_SIZE, "a handle holds one");

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int file = -1;

static bool write_all(uintptr_t start, size_t size)
{
    while (size) {
        ssize_t written = pwrite(file, (const void *)start, size, (off_t)start);
        if (written <= 0)
            return false;
        start += (size_t)written;
        size -= (size_t)written;
    }
    return true;
}

/* No work may be using the allocation, nor its neighbours in a page. */
static CUresult publish(uintptr_t address, void *handle)
{
    Allocation allocation;
    struct stat status;
    if (!memory_find(address, &allocation) || allocation.is_imported)
        return CUDA_ERROR_INVALID_VALUE;
    if (file < 0)
        file = memfd_create("heddle-shared", MFD_CLOEXEC);
    if (fstat(file, &status))
        return CUDA_ERROR_OPERATING_SYSTEM;
    uintptr_t start = allocation.start;
    size_t size = pages_around(&start, allocation.size);
    if (!allocation.is_exported &&
        (!write_all(start, size) || mmap((void *)start, size, PROT_READ | PROT_WRITE,
                                         MAP_SHARED | MAP_FIXED, file, (off_t)start) == MAP_FAILED))
        return CUDA_ERROR_OUT_OF_MEMORY;
    allocation.is_exported = true;
    memory_annotate(&allocation);
    Ticket ticket = {TICKET_MARK,
                     getpid(),
                     file,
                     status.st_ino,
                     allocation.start,
                     allocation.size,
                     pools_identity(allocation.pool)};
    memcpy(memset(handle, 0, CU_IPC_HANDLE_SIZE), &ticket, sizeof ticket);
    return CUDA_SUCCESS;
}

static CUresult export_memory(void *handle, uintptr_t address, bool from_pool)
{
    Allocation allocation;
    DRIVER_TRY(driver_check(handle));
    if (!memory_find(address, &allocation) || allocation.kind != MEMORY_DEVICE ||
        allocation.is_internal ||
        (from_pool ? !pools_identity(allocation.pool) : allocation.pool != NULL))
        return CUDA_ERROR_INVALID_VALUE;
    stream_wait_all(allocation.context);
    return DRIVER_LOCKED(&lock, publish(address, handle));
}

static CUresult map_ticket(const Ticket *ticket, int foreign, Allocation *allocation)
{
    struct stat status;
    uintptr_t offset = ticket->start;
    size_t size = pages_around(&offset, ticket->size);
    if (fstat(foreign, &status) || status.st_ino != ticket->inode ||
        offset + size > (uint64_t)status.st_size)
        return CUDA_ERROR_INVALID_HANDLE;
    uintptr_t start = memory_reserve(size, (size_t)getpagesize());
    if (!start)
        return CUDA_ERROR_OUT_OF_MEMORY;
    allocation->start = start + (ticket->start - offset);
    allocation->size = ticket->size;
    if (mmap((void *)start, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, foreign,
             (off_t)offset) != MAP_FAILED &&
        !memory_register(allocation))
        return CUDA_SUCCESS;
    munmap((void *)start, size);
    return CUDA_ERROR_MAP_FAILED;
}

static CUresult import_memory(CUdeviceptr *address, const void *handle, const MemoryPool *pool)
{
    Context *context;
    Ticket ticket;
    DRIVER_TRY(driver_context(&context));
    DRIVER_TRY(driver_check(address && handle));
    memcpy(&ticket, handle, sizeof ticket);
    DRIVER_TRY(driver_check(ticket.mark == TICKET_MARK && ticket.pool == pools_identity(pool)));
    if (ticket.process == getpid())
        return CUDA_ERROR_INVALID_CONTEXT;
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/fd/%d", ticket.process, ticket.file);
    int foreign = open(path, O_RDWR | O_CLOEXEC);
    if (foreign < 0)
        return CUDA_ERROR_INVALID_HANDLE;
    Allocation allocation = {
        .is_internal = !pool, .is_imported = true, .context = context, .device = context->device};
    CUresult result = map_ticket(&ticket, foreign, &allocation);
    close(foreign);
    *address = allocation.start;
    return result;
}

CUresult cuIpcGetMemHandle(CUipcMemHandle *handle, CUdeviceptr address)
{
    return export_memory(handle, address, false);
}

CUresult cuIpcOpenMemHandle(CUdeviceptr *address, CUipcMemHandle handle, unsigned int flags)
{
    DRIVER_TRY(driver_check(flags <= CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS));
    return import_memory(address, &handle, NULL);
}

CUresult cuIpcCloseMemHandle(CUdeviceptr address)
{
    Allocation allocation;
    DRIVER_TRY(driver_context(&(Context *){0}));
    if (!memory_find(address, &allocation) || !allocation.is_imported ||
        allocation.start != address)
        return CUDA_ERROR_INVALID_VALUE;
    DRIVER_TRY(context_synchronize(allocation.context));
    memory_free(&allocation);
    return CUDA_SUCCESS;
}

CUresult cuMemPoolExportPointer(CUmemPoolPtrExportData *data, CUdeviceptr address)
{
    return export_memory(data, address, true);
}

CUresult cuMemPoolImportPointer(CUdeviceptr *address, CUmemoryPool pool,
                                CUmemPoolPtrExportData *data)
{
    DRIVER_TRY(driver_check(pools_identity(pool)));
    return import_memory(address, data, pool);
}

/* An event's counts are kept until its context ends: another process may still be reading them. */
CUresult cuIpcGetEventHandle(CUipcEventHandle *handle, CUevent event)
{
    DRIVER_TRY(
        driver_check(handle && event && event->alive && event->flags & CU_EVENT_INTERPROCESS));
    stream_wait_all(event->context);
    if (!event->shared) {
        Allocation counts = {.size = sizeof *event->shared,
                             .is_internal = true,
                             .context = event->context,
                             .device = event->context->device};
        DRIVER_TRY(memory_allocate(&counts, PAGES_ALIGNMENT));
        event->shared = (EventCounts *)counts.start;
    }
    return DRIVER_LOCKED(&lock, publish((uintptr_t)event->shared, handle));
}

CUresult cuIpcOpenEventHandle(CUevent *event, CUipcEventHandle handle)
{
    CUdeviceptr counts;
    DRIVER_TRY(driver_check(event));
    DRIVER_TRY(import_memory(&counts, &handle, NULL));
    DRIVER_TRY(cuEventCreate(event, CU_EVENT_INTERPROCESS | CU_EVENT_DISABLE_TIMING));
    (*event)->shared = (EventCounts *)(uintptr_t)counts;
    return CUDA_SUCCESS;
}
