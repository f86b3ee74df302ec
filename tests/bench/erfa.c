/* Twenty functions of ERFA, the astronomy library, for timing ufuncc on a real library:
 * docs/performance.md has the command. */
#include <ufunc.h>

UF_VECTORIZE()
double eraDtdb(double date1, double date2, double ut, double elong, double u, double v);

UF_VECTORIZE()
void eraNut00a(double date1, double date2, double *dpsi, double *deps);

UF_VECTORIZE()
void eraNut06a(double date1, double date2, double *dpsi, double *deps);

UF_VECTORIZE()
double eraGst06a(double uta, double utb, double tta, double ttb);

UF_VECTORIZE()
double eraEra00(double dj1, double dj2);

UF_VECTORIZE()
void eraXy06(double date1, double date2, double *x, double *y);

UF_VECTORIZE()
void eraXys06a(double date1, double date2, double *x, double *y, double *s);

UF_VECTORIZE()
double eraEo06a(double date1, double date2);

UF_VECTORIZE()
double eraSeps(double al, double ap, double bl, double bp);

UF_VECTORIZE()
void eraIcrs2g(double dr, double dd, double *dl, double *db);

UF_VECTORIZE()
void eraEceq06(double date1, double date2, double dl, double db, double *dr, double *dd);

UF_VECTORIZE()
void eraAtci13(double rc, double dc, double pr, double pd, double px, double rv, double date1,
               double date2, double *ri, double *di, double *eo);

UF_VECTORIZE()
void eraRefco(double phpa, double tc, double rh, double wl, double *refa, double *refb);

UF_VECTORIZE(status)
int eraCal2jd(int iy, int im, int id, double *djm0, double *djm);

UF_VECTORIZE(status)
int eraJd2cal(double dj1, double dj2, int *iy, int *im, int *id, double *fd);

UF_VECTORIZE()
void eraHd2ae(double ha, double dec, double phi, double *az, double *el);

UF_VECTORIZE()
void eraFk45z(double r1950, double d1950, double bepoch, double *r2000, double *d2000);

UF_VECTORIZE()
void eraLteceq(double epj, double dl, double db, double *dr, double *dd);

UF_VECTORIZE(status = negative)
int eraStarpm(double ra1, double dec1, double pmr1, double pmd1, double px1, double rv1,
              double ep1a, double ep1b, double ep2a, double ep2b, double *ra2, double *dec2,
              double *pmr2, double *pmd2, double *px2, double *rv2);

UF_VECTORIZE(status = negative, targets = (cpu))
int eraUtctai(double utc1, double utc2, double *tai1, double *tai2);
