/* The test in legacy.c. */
#ifndef HEDDLE_TESTS_CUBLAS_LEGACY_H
#define HEDDLE_TESTS_CUBLAS_LEGACY_H

void test_legacy(void);

#endif
