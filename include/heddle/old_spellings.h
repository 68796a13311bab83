/* Marks what CUDA 13 has dropped. `heddle cc` accepts it, and turns the warning into a note. */
#ifndef HEDDLE_OLD_SPELLINGS_H
#define HEDDLE_OLD_SPELLINGS_H

#ifdef __HEDDLE__
#define __HEDDLE_OLD(advice) __attribute__((deprecated("gone from CUDA 13; " advice)))
#define __HEDDLE_OLD_FORM(advice) \
    __attribute__((deprecated("gone from CUDA 13 in this form; " advice)))
#else
#define __HEDDLE_OLD(advice)
#define __HEDDLE_OLD_FORM(advice)
#endif

#endif
