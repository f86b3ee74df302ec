/* Marked loops whose iterations the CPU runs several at a time. Each has the signature
 * (m,n),(n,p)->(m,p), and rounds differently if an inner loop loses its order. */
#ifndef TARGETS_JAMMED_H
#define TARGETS_JAMMED_H

#define EACH_JAMMED(X) \
    X(backwards)       \
    X(twice_marked)    \
    X(along_rows)      \
    X(outer_marked)    \
    X(marked_sums)     \
    X(namesake)

#define DECLARE_JAMMED(name) \
    void name(int m, int n, int p, const float a[m][n], const float b[n][p], float c[m][p]);
EACH_JAMMED(DECLARE_JAMMED)

#endif
