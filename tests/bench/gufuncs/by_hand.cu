/* The kernels of with_kernels.py, which defines REAL and SIZE. */
#define KERNEL extern "C" __global__ void
#define INPUT const REAL *__restrict__
#define OUTPUT REAL *__restrict__

static __device__ long thread()
{
    return blockIdx.x * blockDim.x + threadIdx.x;
}

KERNEL jacobi(long n, INPUT u, OUTPUT next)
{
    long i = blockIdx.y, j = thread(), at = (i + 1) * n + j + 1;

    if (j < n - 2)
        next[i * (n - 2) + j] = (u[at - n] + u[at + n] + u[at - 1] + u[at + 1]) / 4;
}

KERNEL laplacian(long n, INPUT u, OUTPUT out)
{
    long i = blockIdx.y, j = thread(), at = (i + 1) * n + j + 1;

    if (j < n - 2)
        out[i * (n - 2) + j] = u[at - n] + u[at + n] + u[at - 1] + u[at + 1] - 4 * u[at];
}

KERNEL all_pairs(long count, long n, INPUT a, INPUT b, OUTPUT out)
{
    long i = blockIdx.y, j = thread();
    REAL sum = 0;

    if (j >= count)
        return;
    for (int k = 0; k < n; k++)
        sum += (a[i * n + k] - b[j * n + k]) * (a[i * n + k] - b[j * n + k]);
    out[i * count + j] = sqrt(sum);
}

KERNEL smooth(long count, long n, long pitch, long step, INPUT x, REAL weight, OUTPUT y)
{
    REAL level = 0;

    if (thread() >= count)
        return;
    for (long i = 0, at = thread() * pitch; i < n; i++, at += step)
        y[at] = level = weight * x[at] + (1 - weight) * level;
}

KERNEL search(long count, long n, const double *table, const double *x, long *out)
{
    int low = 0, high = n;

    if (thread() >= count)
        return;
    for (double wanted = x[thread()]; low < high;) {
        int middle = (low + high) / 2;
        if (table[middle] < wanted)
            low = middle + 1;
        else
            high = middle;
    }
    out[thread()] = low;
}

KERNEL polynomial(long count, long n, INPUT coefficients, INPUT x, OUTPUT out)
{
    REAL sum = 0;

    if (thread() >= count)
        return;
    for (int i = 0; i < n; i++)
        sum = sum * x[thread()] + coefficients[i];
    out[thread()] = sum;
}

KERNEL tridiagonal(long count, INPUT below, INPUT diagonal, INPUT above, INPUT b, OUTPUT out)
{
    REAL ratio[SIZE], x[SIZE];
    long first = thread() * SIZE;

    if (thread() >= count)
        return;
    ratio[0] = above[first] / diagonal[first];
    x[0] = b[first] / diagonal[first];
    for (int i = 1; i < SIZE; i++) {
        REAL pivot = diagonal[first + i] - below[first + i] * ratio[i - 1];
        ratio[i] = above[first + i] / pivot;
        x[i] = (b[first + i] - below[first + i] * x[i - 1]) / pivot;
    }
    for (int i = SIZE - 1; i >= 0; i--)
        out[first + i] = x[i] -= i < SIZE - 1 ? ratio[i] * x[i + 1] : 0;
}

KERNEL solve(long count, INPUT a, INPUT b, OUTPUT out)
{
    REAL work[SIZE][SIZE], x[SIZE];
    long first = thread() * SIZE;

    if (thread() >= count)
        return;
    for (int i = 0; i < SIZE; i++) {
        x[i] = b[first + i];
        for (int j = 0; j < SIZE; j++)
            work[i][j] = a[(first + i) * SIZE + j];
    }
    for (int k = 0; k < SIZE; k++) {
        for (int i = k + 1; i < SIZE; i++) {
            REAL factor = work[i][k] / work[k][k];
            for (int j = k + 1; j < SIZE; j++)
                work[i][j] -= factor * work[k][j];
            x[i] -= factor * x[k];
        }
    }
    for (int i = SIZE - 1; i >= 0; i--) {
        for (int j = i + 1; j < SIZE; j++)
            x[i] -= work[i][j] * x[j];
        out[first + i] = x[i] /= work[i][i];
    }
}

KERNEL quaternion(long count, INPUT vectors, OUTPUT out)
{
    const REAL *v = vectors + 3 * thread();
    REAL *q = out + 4 * thread();

    if (thread() >= count)
        return;
    REAL angle = sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
    REAL scale = angle > 0 ? sin(angle / 2) / angle : 0;
    for (int i = 0; i < 3; i++)
        q[i] = scale * v[i];
    q[3] = cos(angle / 2);
}

KERNEL potential(long count, long n, INPUT points, INPUT bodies, INPUT mass, OUTPUT out)
{
    const REAL *p = points + 3 * thread();
    REAL sum = 0;

    if (thread() >= count)
        return;
    for (int i = 0; i < n; i++) {
        REAL x = bodies[3 * i] - p[0], y = bodies[3 * i + 1] - p[1], z = bodies[3 * i + 2] - p[2];
        sum += mass[i] / sqrt(x * x + y * y + z * z + 0.01F);
    }
    out[thread()] = sum;
}

KERNEL histogram(long n, const unsigned char *__restrict__ x, unsigned long long *counts)
{
    __shared__ unsigned own[256];

    own[threadIdx.x] = 0;
    __syncthreads();
    for (long i = thread(); i < n; i += gridDim.x * blockDim.x)
        atomicAdd(&own[x[i]], 1);
    __syncthreads();
    atomicAdd(&counts[threadIdx.x], own[threadIdx.x]);
}

KERNEL heat(long m, long n, INPUT u, OUTPUT next)
{
    int inner = (m - 2) * (n - 2), j = (int)thread() / (int)(n - 2),
        k = (int)thread() % (int)(n - 2);
    long at = ((blockIdx.y + 1) * m + j + 1) * n + k + 1;

    if (thread() >= inner)
        return;
    REAL around = u[at - m * n] + u[at + m * n] + u[at - n] + u[at + n] + u[at - 1] + u[at + 1];
    next[(long)blockIdx.y * inner + thread()] = 0.25F * u[at] + 0.125F * around;
}

KERNEL standardise(long n, long count, INPUT x, OUTPUT y)
{
    REAL mean = 0, spread = 0;

    if (thread() >= count)
        return;
    x += thread();
    for (long i = 0; i < n; i++)
        mean += x[i * count];
    mean /= n;
    for (long i = 0; i < n; i++)
        spread += (x[i * count] - mean) * (x[i * count] - mean);
    REAL scale = 1 / sqrt(spread / n);
    for (long i = 0; i < n; i++)
        y[i * count + thread()] = (x[i * count] - mean) * scale;
}

KERNEL nearest(long count, long k, long n, const double *points, const double *centres, long *out)
{
    const double *point = points + thread() * n;
    double least = 1e300;
    long which = 0;

    if (thread() >= count)
        return;
    for (int c = 0; c < k; c++) {
        double sum = 0;
        for (int i = 0; i < n; i++)
            sum += (point[i] - centres[c * n + i]) * (point[i] - centres[c * n + i]);
        which = sum < least ? c : which;
        least = min(sum, least);
    }
    out[thread()] = which;
}

KERNEL drawdown(long n, long count, INPUT price, OUTPUT out)
{
    REAL peak = 0, worst = 0;

    if (thread() >= count)
        return;
    for (long i = 0; i < n; i++) {
        peak = max(peak, price[i * count + thread()]);
        worst = max(worst, peak - price[i * count + thread()]);
    }
    out[thread()] = worst;
}

KERNEL interpolate(long count, long n, INPUT table, INPUT x, OUTPUT out)
{
    if (thread() >= count)
        return;
    REAL position = x[thread()] * (int)(n - 1);
    int i = min((int)position, (int)n - 2);
    out[thread()] = table[i] + (position - i) * (table[i + 1] - table[i]);
}

KERNEL facing(long count, INPUT corners, OUTPUT out)
{
    const REAL *corner = corners + 9 * thread();
    REAL a[3], b[3], normal[3], length = 0;

    if (thread() >= count)
        return;
    for (int i = 0; i < 3; i++) {
        a[i] = corner[3 + i] - corner[i];
        b[i] = corner[6 + i] - corner[i];
    }
    for (int i = 0; i < 3; i++) {
        normal[i] = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
        length += normal[i] * normal[i];
    }
    for (int i = 0; i < 3; i++)
        out[3 * thread() + i] = normal[i] / sqrt(length);
}

KERNEL weigh(long n, INPUT x, INPUT weight, REAL *totals)
{
    __shared__ REAL own[64];

    if (threadIdx.x < 64)
        own[threadIdx.x] = 0;
    __syncthreads();
    for (long i = thread(); i < n; i += gridDim.x * blockDim.x)
        atomicAdd(&own[(int)(x[i] * 64)], weight[i]);
    __syncthreads();
    if (threadIdx.x < 64)
        atomicAdd(&totals[threadIdx.x], own[threadIdx.x]);
}

KERNEL warping(long count, INPUT a, INPUT b, OUTPUT out)
{
    REAL cost[SIZE + 1];

    if (thread() >= count)
        return;
    for (int j = 0; j <= SIZE; j++)
        cost[j] = j == 0 ? 0 : 1e30F;
    for (int i = 0; i < SIZE; i++) {
        REAL diagonal = cost[0];
        cost[0] = 1e30F;
        for (int j = 1; j <= SIZE; j++) {
            REAL least = min(diagonal, min(cost[j], cost[j - 1]));
            diagonal = cost[j];
            cost[j] = abs(a[thread() * SIZE + i] - b[thread() * SIZE + j - 1]) + least;
        }
    }
    out[thread()] = cost[SIZE];
}
