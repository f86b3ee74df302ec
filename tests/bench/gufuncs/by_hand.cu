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
