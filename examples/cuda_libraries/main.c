/* Hides a tone in noise and finds it again, with ufuncs, five CUDA libraries and a kernel of our
 * own. They need no glue: a device array's `data` is a plain CUDA pointer, and `options.stream` is
 * a cudaStream_t. Nothing is copied between them, and the host waits once, at the end. */
#include "by_hand.h"
#include "tones.uf.h"

#include <complex.h>
#include <cublas_v2.h>
#include <cufft.h>
#include <curand.h>
#include <cusparse.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <ufunc/device.h>

enum { SAMPLES = 2048, BINS = SAMPLES / 2 + 1, CYCLES = 100, NONZEROS = 3 * SAMPLES - 2 };

static const double NOISE = 2, ONE = 1, ZERO = 0;

static uf_options gpu = {.target = UF_CUDA};
static uf_error err;

/* On the GPU, in the order in which they are filled. */
static uf_array numbers, noise, noisy, smooth, energy, spectrum, power, ranked_power, ranked_bins;

/* What the libraries work with. */
static uf_array row_starts, columns, weights, sparse_scratch, sort_scratch;
static curandGenerator_t generator;
static cusparseHandle_t sparse;
static cusparseSpMatDescr_t smoother;
static cusparseDnVecDescr_t from, to;
static cublasHandle_t blas;
static cufftHandle fft;

/* Each of these interfaces returns 0 for success. */
#define MUST(call) must((int)(call), #call)

static void must(int status, const char *call)
{
    if (status != 0) {
        fprintf(stderr, "%s failed with %d. %s\n", call, status, err.message);
        exit(1);
    }
}

static uf_array allocate(uf_dtype dtype, int64_t count)
{
    uf_array array;

    MUST(uf_empty(&array, dtype, 1, &count, &gpu, &err));
    return array;
}

static uf_array upload(const void *data, uf_dtype dtype, int64_t count)
{
    uf_array host = uf_view(data, dtype, 1, &count), array;

    MUST(uf_to_device(&array, &host, &gpu, &err));
    return array;
}

static void download(void *data, const uf_array *array)
{
    uf_array host = uf_view(data, array->dtype, array->ndim, array->shape);

    MUST(uf_copy(&host, array, &gpu, &err));
}

/* A matrix with 1/4, 1/2, 1/4 around its diagonal, in compressed rows. */
static void prepare_smoother(void)
{
    static int starts[SAMPLES + 1], places[NONZEROS];
    static double values[NONZEROS];
    int count = 0;
    size_t bytes = 0;

    for (int i = 0; i < SAMPLES; i++) {
        for (int j = i > 0 ? i - 1 : 0; j <= i + 1 && j < SAMPLES; j++) {
            places[count] = j;
            values[count++] = j == i ? 0.5 : 0.25;
        }
        starts[i + 1] = count;
    }
    row_starts = upload(starts, UF_INT32, SAMPLES + 1);
    columns = upload(places, UF_INT32, NONZEROS);
    weights = upload(values, UF_FLOAT64, NONZEROS);

    MUST(cusparseCreateCsr(&smoother, SAMPLES, SAMPLES, NONZEROS, row_starts.data, columns.data,
                           weights.data, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                           CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F));
    MUST(cusparseCreateDnVec(&from, SAMPLES, noisy.data, CUDA_R_64F));
    MUST(cusparseCreateDnVec(&to, SAMPLES, smooth.data, CUDA_R_64F));
    MUST(cusparseSpMV_bufferSize(sparse, CUSPARSE_OPERATION_NON_TRANSPOSE, &ONE, smoother, from,
                                 &ZERO, to, CUDA_R_64F, CUSPARSE_SPMV_ALG_DEFAULT, &bytes));
    sparse_scratch = allocate(UF_UINT8, (int64_t)bytes);
}

/* Allocating and planning may wait for the GPU, so all of that comes first. */
static void prepare(void)
{
    static const double zeros[SAMPLES];
    size_t bytes = 0;

    MUST(uf_stream_create(&gpu, &err));
    numbers = allocate(UF_INT32, SAMPLES);
    noise = allocate(UF_FLOAT64, SAMPLES);
    noisy = allocate(UF_FLOAT64, SAMPLES);
    smooth = upload(zeros, UF_FLOAT64, SAMPLES);
    energy = allocate(UF_FLOAT64, 1);
    spectrum = allocate(UF_COMPLEX128, BINS);
    power = allocate(UF_FLOAT64, BINS);
    ranked_power = allocate(UF_FLOAT64, BINS);
    ranked_bins = allocate(UF_INT32, BINS);

    MUST(curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_PHILOX4_32_10));
    MUST(curandSetStream(generator, gpu.stream));
    MUST(cusparseCreate(&sparse));
    MUST(cusparseSetStream(sparse, gpu.stream));
    MUST(cublasCreate(&blas));
    MUST(cublasSetStream(blas, gpu.stream));
    MUST(cublasSetPointerMode(blas, CUBLAS_POINTER_MODE_DEVICE)); /* or a dot product would wait */
    MUST(cufftPlan1d(&fft, SAMPLES, CUFFT_D2Z, 1));
    MUST(cufftSetStream(fft, gpu.stream));

    prepare_smoother();
    MUST(sort_pairs(NULL, &bytes, NULL, NULL, NULL, NULL, BINS, gpu.stream));
    sort_scratch = allocate(UF_UINT8, (int64_t)bytes);
}

/* Each step is queued and returns. The stream alone keeps them in order. */
static void find_tone(void)
{
    uf_array cycles = uf_int(CYCLES), length = uf_int(SAMPLES);
    size_t bytes = (size_t)uf_size(&sort_scratch);

    MUST(count_up(numbers.data, SAMPLES, gpu.stream));
    MUST(curandGenerateNormalDouble(generator, noise.data, SAMPLES, 0, NOISE));
    MUST(add_tone_ufunc(&noise, &numbers, &cycles, &length, &noisy, &gpu, &err));
    MUST(cusparseSpMV(sparse, CUSPARSE_OPERATION_NON_TRANSPOSE, &ONE, smoother, from, &ZERO, to,
                      CUDA_R_64F, CUSPARSE_SPMV_ALG_DEFAULT, sparse_scratch.data));
    MUST(cublasDdot(blas, SAMPLES, smooth.data, 1, smooth.data, 1, energy.data));
    MUST(cufftExecD2Z(fft, smooth.data, spectrum.data));
    MUST(power_of_ufunc(&spectrum, &power, &gpu, &err));
    MUST(sort_pairs(sort_scratch.data, &bytes, power.data, ranked_power.data, numbers.data,
                    ranked_bins.data, BINS, gpu.stream));
    MUST(uf_synchronize(&gpu, &err));
}

/* The same in plain C, from the same noise. Returns the energy. */
static double find_tone_plainly(const double noises[SAMPLES], double powers[BINS])
{
    static double padded[1 + SAMPLES + 1], smoothed[SAMPLES];
    const double turn = 2 * acos(-1) / SAMPLES;
    double sum = 0;

    for (int i = 0; i < SAMPLES; i++)
        padded[1 + i] = noises[i] + sin(turn * CYCLES * i);
    for (int i = 0; i < SAMPLES; i++) {
        smoothed[i] = (padded[i] + 2 * padded[i + 1] + padded[i + 2]) / 4;
        sum += smoothed[i] * smoothed[i];
    }
    for (int bin = 0; bin < BINS; bin++) {
        double complex z = 0;
        for (int i = 0; i < SAMPLES; i++)
            z += smoothed[i] * cexp(-turn * (bin * i % SAMPLES) * I);
        powers[bin] = pow(cabs(z), 2);
    }
    return sum;
}

static bool is_right(void)
{
    static double noises[SAMPLES], powers[BINS], expected[BINS];
    static int bins[BINS];
    static bool is_seen[BINS];
    double found_energy = 0, variance = 0;
    int wrong = 0;

    download(noises, &noise);
    download(&found_energy, &energy);
    download(powers, &ranked_power);
    download(bins, &ranked_bins);
    double expected_energy = find_tone_plainly(noises, expected);

    for (int i = 0; i < SAMPLES; i++)
        variance += noises[i] * noises[i] / SAMPLES;
    for (int i = 0; i < BINS; i++) {
        int bin = bins[i];
        if (bin < 0 || bin >= BINS || is_seen[bin] || (i > 0 && powers[i] > powers[i - 1]))
            wrong++;
        else
            wrong += !(is_seen[bin] = fabs(powers[i] - expected[bin]) < 1e-11 * expected[CYCLES]);
    }
    printf("On cuda, the noise has a deviation of %.3f, for %g\n", sqrt(variance), NOISE);
    printf("The energy is %.6f, and in plain C %.6f\n", found_energy, expected_energy);
    printf("%d of %d powers are out of order or differ from plain C\n", wrong, BINS);
    printf("The strongest tone makes %d cycles, and the hidden one %d\n", bins[0], CYCLES);
    return fabs(sqrt(variance) / NOISE - 1) < 0.1 &&
           fabs(found_energy / expected_energy - 1) < 1e-11 && wrong == 0 && bins[0] == CYCLES;
}

static void release(void)
{
    uf_array *arrays[] = {&numbers,  &noise,   &noisy,          &smooth,      &energy,
                          &spectrum, &power,   &ranked_power,   &ranked_bins, &row_starts,
                          &columns,  &weights, &sparse_scratch, &sort_scratch};

    MUST(curandDestroyGenerator(generator));
    MUST(cusparseDestroyDnVec(from));
    MUST(cusparseDestroyDnVec(to));
    MUST(cusparseDestroySpMat(smoother));
    MUST(cusparseDestroy(sparse));
    MUST(cublasDestroy(blas));
    MUST(cufftDestroy(fft));
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        uf_free(arrays[i]);
    MUST(uf_stream_destroy(&gpu, &err));
}

int main(void)
{
    if (uf_target_usable(&add_tone_ufunc_info, UF_CUDA, &err) != UF_OK) {
        fprintf(stderr, "This example needs a GPU (%s)\n", err.message);
        return 1;
    }
    prepare();
    find_tone();
    bool right = is_right();
    release();
    if (!right)
        fprintf(stderr, "WRONG: that is not what plain C gives\n");
    return !right;
}
