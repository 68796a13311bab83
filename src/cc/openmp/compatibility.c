/*
 * Linked after libomp, which may be older than clang. From version 19 on, clang ends a dynamically
 * scheduled loop with this call; on a CPU there is nothing for it to do.
 */
// NOLINTNEXTLINE(misc-use-internal-linkage)
void __kmpc_dispatch_deinit(void *location, int thread)
{
    (void)location, (void)thread;
}
