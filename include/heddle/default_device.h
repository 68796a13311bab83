/* NVRTC's --device-as-default-execution-space: every function that follows can run on the device.
 */
#pragma clang force_cuda_host_device begin
