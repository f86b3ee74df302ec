"""Profiles of spectral lines. The ufuncs are in lineshapes.kernels."""
