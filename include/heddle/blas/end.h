/* Closes what begin.h opened. */
#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#undef __OP
#undef __FILL
#undef __DIAG
#undef __SIDE
#undef __BY
#undef __BLAS_GIVING
