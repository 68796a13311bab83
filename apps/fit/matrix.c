/* Small symmetric matrices: Jacobi's eigenvalues, and the minimum of a quadratic in a box. */
#include "fit/matrix.h"

#include <math.h>

#define LEAST_CURVATURE 1e-6
#define LEAST_EIGENVALUE 1e-11

static void turn(double *a, double *b, double cosine, double sine)
{
    double first = *a;
    *a = cosine * first - sine * *b;
    *b = sine * first + cosine * *b;
}

static void rotate(Matrix *matrix, Matrix *vectors, int p, int q)
{
    double ratio = (matrix->at[q][q] - matrix->at[p][p]) / (2 * matrix->at[p][q]);
    double tangent = copysign(1, ratio) / (fabs(ratio) + sqrt(1 + ratio * ratio));
    double cosine = 1 / sqrt(1 + tangent * tangent), sine = tangent * cosine;
    for (int i = 0; i < matrix->size; i++) {
        turn(&matrix->at[p][i], &matrix->at[q][i], cosine, sine);
        turn(&vectors->at[p][i], &vectors->at[q][i], cosine, sine);
    }
    for (int i = 0; i < matrix->size; i++)
        turn(&matrix->at[i][p], &matrix->at[i][q], cosine, sine);
}

static bool sweep(Matrix *matrix, Matrix *vectors)
{
    bool rotated = false;
    for (int p = 0; p < matrix->size; p++)
        for (int q = p + 1; q < matrix->size; q++)
            if (fabs(matrix->at[p][q]) > 1e-15) {
                rotate(matrix, vectors, p, q);
                rotated = true;
            }
    return rotated;
}

void matrix_decompose(const Matrix *matrix, const bool *held, const Vector *reach,
                      Spectrum *spectrum)
{
    Matrix scaled;
    double *scales = spectrum->scales.at;
    int size = scaled.size = spectrum->vectors.size = matrix->size;
    for (int i = 0; i < size; i++)
        scales[i] = fmin(1 / sqrt(fabs(matrix->at[i][i])), reach->at[i] / sqrt(LEAST_CURVATURE));
    for (int i = 0; i < size; i++)
        for (int j = 0; j < size; j++) {
            scaled.at[i][j] =
                held[i] || held[j] ? i == j : matrix->at[i][j] * scales[i] * scales[j];
            spectrum->vectors.at[i][j] = i == j;
        }
    for (int count = 0; count < 30 && sweep(&scaled, &spectrum->vectors);)
        count++;
    spectrum->least = 0;
    for (int i = 0; i < size; i++) {
        spectrum->values.at[i] = scaled.at[i][i];
        if (!(scaled.at[i][i] >= spectrum->values.at[spectrum->least]))
            spectrum->least = i;
    }
}

void matrix_compose(const Spectrum *spectrum, int power, Matrix *matrix)
{
    const Matrix *vectors = &spectrum->vectors;
    Vector values;
    matrix->size = vectors->size;
    for (int k = 0; k < matrix->size; k++)
        values.at[k] = pow(fmax(fabs(spectrum->values.at[k]), LEAST_EIGENVALUE), power);
    for (int i = 0; i < matrix->size; i++)
        for (int j = 0; j <= i; j++) {
            double sum = 0, scale = spectrum->scales.at[i] * spectrum->scales.at[j];
            for (int k = 0; k < matrix->size; k++)
                sum += values.at[k] * vectors->at[k][i] * vectors->at[k][j];
            matrix->at[i][j] = matrix->at[j][i] = power > 0 ? sum / scale : sum * scale;
        }
}

double matrix_row_times(const Matrix *matrix, int row, const Vector *vector)
{
    double sum = 0;
    for (int i = 0; i < matrix->size; i++)
        sum += matrix->at[row][i] * vector->at[i];
    return sum;
}

/* By elimination, which a positive matrix allows without pivots. Held entries come out as 0. */
static void solve(const Matrix *matrix, const bool *held, Vector *side)
{
    double rows[MOST_FREE][MOST_FREE];
    int size = matrix->size;
    for (int i = 0; i < size; i++) {
        side->at[i] = held[i] ? 0 : side->at[i];
        for (int j = 0; j < size; j++)
            rows[i][j] = held[i] || held[j] ? i == j : matrix->at[i][j];
        for (int k = 0; k < i; k++) {
            double factor = rows[i][k] / rows[k][k];
            for (int j = k; j < size; j++)
                rows[i][j] -= factor * rows[k][j];
            side->at[i] -= factor * side->at[k];
        }
    }
    for (int i = size - 1; i >= 0; i--) {
        for (int j = i + 1; j < size; j++)
            side->at[i] -= rows[i][j] * side->at[j];
        side->at[i] /= rows[i][i];
    }
}

/* Goes along the move as far as the box allows, and returns the entry that stopped it, or -1. */
static int advance(int size, const Vector *move, const Vector *low, const Vector *high,
                   Vector *step)
{
    double share = 1;
    int blocked = -1;
    for (int i = 0; i < size; i++) {
        double room = (move->at[i] < 0 ? low : high)->at[i] - step->at[i];
        if (move->at[i] && room / move->at[i] < share) {
            share = room / move->at[i];
            blocked = i;
        }
    }
    for (int i = 0; i < size; i++)
        step->at[i] += share * move->at[i];
    if (blocked >= 0)
        step->at[blocked] = (move->at[blocked] < 0 ? low : high)->at[blocked];
    return blocked;
}

/* An active-set method: an entry is held when it meets a wall, and let go when it pulls away. */
double matrix_minimise(const Matrix *matrix, const Vector *gradient, const Vector *low,
                       const Vector *high, Vector *step)
{
    int size = matrix->size;
    bool held[MOST_FREE] = {0};
    *step = (Vector){0};
    for (int round = 0; round < 4 * size; round++) {
        Vector move;
        for (int i = 0; i < size; i++)
            move.at[i] = -gradient->at[i] - matrix_row_times(matrix, i, step);
        solve(matrix, held, &move);
        int changed = advance(size, &move, low, high, step);
        for (int i = 0; changed < 0 && i < size; i++) {
            double slope = gradient->at[i] + matrix_row_times(matrix, i, step);
            if (held[i] && (slope < 0 ? step->at[i] < high->at[i] : step->at[i] > low->at[i]))
                changed = i;
        }
        if (changed < 0)
            break;
        held[changed] = !held[changed];
    }
    double fall = 0;
    for (int i = 0; i < size; i++)
        fall -= step->at[i] * (gradient->at[i] + 0.5 * matrix_row_times(matrix, i, step));
    return fall;
}
