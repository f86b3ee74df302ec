/* A helper that loops over a table given by pointer: Fresnel's integrals near zero. */
#include "../row.h"

#define TERMS 14

static const double SINE[TERMS] = {
    5.2359877559829882e-01,  -9.2280585358035169e-02, 7.2447842041970028e-03,
    -3.1211694235457911e-04, 8.4442728835452493e-06,  -1.5647144500922104e-07,
    2.1082121933214533e-09,  -2.1574306805843431e-11, 1.7334102088874836e-13,
    -1.1223244787983947e-15, 5.9800532392104000e-18,  -2.6678713628413965e-20,
    1.0110696424667209e-22,  -3.2952714779070644e-25};

static const double COSINE[TERMS] = {
    1.0000000000000000e+00,  -2.4674011002723395e-01, 2.8185500877894218e-02,
    -1.6048831356425353e-03, 5.4074133814083896e-05,  -1.2000972558600284e-06,
    1.8843499115272676e-08,  -2.2022769254454650e-10, 1.9896857924180207e-12,
    -1.4309189731715189e-14, 8.3847297051185479e-17,  -4.0799814492338740e-19,
    1.6748476126215168e-21,  -5.8778961180368861e-24};

static double polynomial(double x, const double *coefficients, int count)
{
    const double *p = coefficients + count - 1;
    double sum = *p;

    while (p > coefficients)
        sum = sum * x + *--p;
    return sum;
}

UF_VECTORIZE()
void fresnel(double x, double *s, double *c)
{
    double x2 = x * x, x4 = x2 * x2;

    *s = x * x2 * polynomial(x4, SINE, TERMS);
    *c = x * polynomial(x4, COSINE, TERMS);
}

ROW(FIRST_GROUP, fresnel(F64(0), &F64(1), &F64(2)), {-1.5, 1.5});
