#include "../row.isph"

#define TERMS 14

static const uniform double SINE[TERMS] = {
    5.2359877559829882d-01, -9.2280585358035169d-02, 7.2447842041970028d-03,
    -3.1211694235457911d-04, 8.4442728835452493d-06, -1.5647144500922104d-07,
    2.1082121933214533d-09, -2.1574306805843431d-11, 1.7334102088874836d-13,
    -1.1223244787983947d-15, 5.9800532392104000d-18, -2.6678713628413965d-20,
    1.0110696424667209d-22, -3.2952714779070644d-25};

static const uniform double COSINE[TERMS] = {
    1.0000000000000000d+00, -2.4674011002723395d-01, 2.8185500877894218d-02,
    -1.6048831356425353d-03, 5.4074133814083896d-05, -1.2000972558600284d-06,
    1.8843499115272676d-08, -2.2022769254454650d-10, 1.9896857924180207d-12,
    -1.4309189731715189d-14, 8.3847297051185479d-17, -4.0799814492338740d-19,
    1.6748476126215168d-21, -5.8778961180368861d-24};

static inline double polynomial(double x, const uniform double coefficients[], uniform int count)
{
    const uniform double *uniform p = coefficients + count - 1;
    double sum = *p;

    while (p > coefficients)
        sum = sum * x + *--p;
    return sum;
}

static inline void fresnel(double x, double &s, double &c)
{
    double x2 = x * x;
    double x4 = x2 * x2;

    s = x * x2 * polynomial(x4, SINE, TERMS);
    c = x * polynomial(x4, COSINE, TERMS);
}

export void loop(uniform int count, OPERANDS)
{
    foreach (i = 0 ... count) {
        double s, c;
        fresnel(F64(0), s, c);
        F64(1) = s;
        F64(2) = c;
    }
}
