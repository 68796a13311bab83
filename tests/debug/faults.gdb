run wild
# illegal address: 4-byte store at 0x0
# in fail ({{.*}}) at @wild
# block (1,0,0), thread (6,0,0)]
print place
# = (int *) 0x0
cuda thread 3
print i
# = 67
continue
# cudaErrorIllegalAddress

run assert
# Assertion `!asserts || i != 71` failed.
# in fail ({{.*}}) at @assert
print i
# = 71
continue
# cudaErrorAssert

run shared
# outside the block's 128 bytes of shared memory
# in overrun ({{.*}}) at @beyond
# thread (32,0,0)]
