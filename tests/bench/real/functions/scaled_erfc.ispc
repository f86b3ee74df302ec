#include "../row.isph"

static const uniform double NEAR_TERMS[19] = {
    1.0427217409992124d+00, -3.4477074547252345d-01, 9.9759779268200885d-02,
    -2.6063665256478654d-02, 6.2684634943188993d-03, -1.4061223858869527d-03,
    2.9698557246540379d-04, -5.9485553901030637d-05, 1.1362960761072917d-05,
    -2.0794078632732031d-06, 3.6590821178507545d-07, -6.2107261136740534d-08,
    1.0195317296456639d-08, -1.6223225782511716d-09, 2.5073362141950564d-10,
    -3.7703543900261677d-11, 5.5245283174520932d-12, -7.8975015546309257d-13,
    1.1020492244467883d-13};

static const uniform double FAR_TERMS[23] = {
    2.6882229716987904d-01, -8.4259445915637540d-02, 2.5806510965630317d-02,
    -7.7352819838971375d-03, 2.2721903015754546d-03, -6.5485571285669726d-04,
    1.8536534965053422d-04, -5.1581352084325663d-05, 1.4121966133666039d-05,
    -3.8067756690704480d-06, 1.0110440286729137d-06, -2.6472706303718623d-07,
    6.8372938756143704d-08, -1.7428103083287074d-08, 4.3863259949797036d-09,
    -1.0905013177051536d-09, 2.6791794997815810d-10, -6.5071600777004412d-11,
    1.5629570757741927d-11, -3.7137660161739097d-12, 8.7317905184992883d-13,
    -2.0325179663242474d-13, 4.6820267931776960d-14};

enum Status { SUCCESS, OUT_OF_DOMAIN };

// The terms go beside it, since a constant cannot hold an address.
struct Series {
    int order;
    double from, to;
};

struct Result {
    double value, error;
};

static const uniform Series NEAR = {18, 0.0d, 2.0d};
static const uniform Series FAR = {22, 2.0d, 8.0d};

static inline int evaluate(const uniform Series &series, const uniform double terms[], double x,
                           Result &result)
{
    uniform int j;
    double t, next, b1 = 0.0d, b2 = 0.0d, size = 0.0d;

    t = (2.0d * x - series.from - series.to) / (series.to - series.from);
    for (j = series.order; j > 0; j--) {
        next = 2.0d * t * b1 - b2 + terms[j];
        size += abs(next);
        b2 = b1;
        b1 = next;
    }
    result.value = t * b1 - b2 + 0.5d * terms[0];
    result.error = 2.2d-16 * (size + abs(result.value)) + abs(terms[series.order]);
    return SUCCESS;
}

static inline int scaled_erfc_result(double x, Result &result)
{
    if (x < 0.0d || x > 8.0d) {
        result.value = 0.0d;
        result.error = 1.0d;
        return OUT_OF_DOMAIN;
    }
    if (x <= 2.0d)
        return evaluate(NEAR, NEAR_TERMS, x, result);
    return evaluate(FAR, FAR_TERMS, x, result);
}

static inline int scaled_erfc(double x, double &value, double &error)
{
    Result result;
    int status = scaled_erfc_result(x, result);

    value = result.value;
    error = result.error;
    return status;
}

export void loop(uniform int count, OPERANDS)
{
    foreach (i = 0 ... count) {
        double value, error;
        I32(1) = scaled_erfc(F64(0), value, error);
        F64(2) = value;
        F64(3) = error;
    }
}
