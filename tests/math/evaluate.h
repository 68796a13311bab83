/* Evaluates the math functions on the device. */
#ifndef EVALUATE_H
#define EVALUATE_H

#ifdef __cplusplus
extern "C" {
#endif

enum { FLOAT, DOUBLE, PRECISIONS };
enum { MOST_ARGUMENTS = 4, ORDERS = 40 };

/* One call in each precision. A float's arguments and result are held as doubles. */
typedef struct {
    double arguments[PRECISIONS][MOST_ARGUMENTS];
    double result[PRECISIONS];
    int n, order;
} Point;

/* Fills in the results of a row of functions.def. Ends the program if the device fails. */
void evaluate(int row, Point *points, int count);

#ifdef __cplusplus
}
#endif

#endif
