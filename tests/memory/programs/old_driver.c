/* As libcuda.so.1, this is a driver for CUDA 11.2. The CUDA runtime looks no further. */
int cuDriverGetVersion(int *version)
{
    *version = 11020;
    return 0;
}
