/* Chebyshev series in structs, with a result struct and a status. */
#include "../row.h"

#include <math.h>

static const double NEAR_TERMS[19] = {
    1.0427217409992124e+00,  -3.4477074547252345e-01, 9.9759779268200885e-02,
    -2.6063665256478654e-02, 6.2684634943188993e-03,  -1.4061223858869527e-03,
    2.9698557246540379e-04,  -5.9485553901030637e-05, 1.1362960761072917e-05,
    -2.0794078632732031e-06, 3.6590821178507545e-07,  -6.2107261136740534e-08,
    1.0195317296456639e-08,  -1.6223225782511716e-09, 2.5073362141950564e-10,
    -3.7703543900261677e-11, 5.5245283174520932e-12,  -7.8975015546309257e-13,
    1.1020492244467883e-13};

static const double FAR_TERMS[23] = {
    2.6882229716987904e-01,  -8.4259445915637540e-02, 2.5806510965630317e-02,
    -7.7352819838971375e-03, 2.2721903015754546e-03,  -6.5485571285669726e-04,
    1.8536534965053422e-04,  -5.1581352084325663e-05, 1.4121966133666039e-05,
    -3.8067756690704480e-06, 1.0110440286729137e-06,  -2.6472706303718623e-07,
    6.8372938756143704e-08,  -1.7428103083287074e-08, 4.3863259949797036e-09,
    -1.0905013177051536e-09, 2.6791794997815810e-10,  -6.5071600777004412e-11,
    1.5629570757741927e-11,  -3.7137660161739097e-12, 8.7317905184992883e-13,
    -2.0325179663242474e-13, 4.6820267931776960e-14};

enum Status { SUCCESS, OUT_OF_DOMAIN };

typedef struct Series {
    const double *terms;
    int order;
    double from, to;
} Series;

typedef struct Result {
    double value, error;
} Result;

static const Series NEAR = {NEAR_TERMS, 18, 0.0, 2.0};
static const Series FAR = {FAR_TERMS, 22, 2.0, 8.0};

static int evaluate(const Series *series, double x, Result *result)
{
    int j;
    double t, next, b1 = 0.0, b2 = 0.0, size = 0.0;

    t = (2.0 * x - series->from - series->to) / (series->to - series->from);
    for (j = series->order; j > 0; j--) {
        next = 2.0 * t * b1 - b2 + series->terms[j];
        size += fabs(next);
        b2 = b1;
        b1 = next;
    }
    result->value = t * b1 - b2 + 0.5 * series->terms[0];
    result->error = 2.2e-16 * (size + fabs(result->value)) + fabs(series->terms[series->order]);
    return SUCCESS;
}

static int scaled_erfc_result(double x, Result *result)
{
    if (x < 0.0 || x > 8.0) {
        result->value = 0.0;
        result->error = 1.0;
        return OUT_OF_DOMAIN;
    }
    if (x <= 2.0)
        return evaluate(&NEAR, x, result);
    return evaluate(&FAR, x, result);
}

UF_VECTORIZE()
int scaled_erfc(double x, double *value, double *error)
{
    Result result;
    int status = scaled_erfc_result(x, &result);

    *value = result.value;
    *error = result.error;
    return status;
}

ROW(FIRST_GROUP, I32(1) = scaled_erfc(F64(0), &F64(2), &F64(3)), {-0.05, 8});
