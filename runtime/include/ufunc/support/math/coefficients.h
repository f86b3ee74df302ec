/* Minimax fits, lowest power first. Made by tests/language/math/coefficients.py. */
#ifndef UFUNC_SUPPORT_MATH_COEFFICIENTS_H
#define UFUNC_SUPPORT_MATH_COEFFICIENTS_H

#include "../base.h"

/* e^x - 1 = x + x^2 P(x), for |x| <= ln(2) / 2 */
UF_TABLE const float uf_exp_termsf[] = {0x1.fffffep-2f, 0x1.5554aap-3f, 0x1.555798p-5f,
                                        0x1.122c1p-7f, 0x1.6ac7cep-10f};
UF_TERMS double uf_exp_terms[] = {
    0x1.0000000000005p-1,  0x1.55555555554efp-3,  0x1.5555555551e3cp-5, 0x1.11111110f3eefp-7,
    0x1.6c16c1810cdfap-10, 0x1.a01a033bb9da5p-13, 0x1.a0199e8dd46p-16,  0x1.71d8b4fbdc7f8p-19,
    0x1.28ac330b4a05ep-22, 0x1.ba1cd112dfc04p-26};

/* log(1 + x) = x + x^2 P(x), for 1 + x within a factor of sqrt(2) from 1 */
UF_TABLE const float uf_log_termsf[] = {-0x1.fffffap-2f, 0x1.5556f6p-2f,  -0x1.0004cap-2f,
                                        0x1.98d23p-3f,   -0x1.535262p-3f, 0x1.317f4ap-3f,
                                        -0x1.2558f2p-3f, 0x1.66cc1p-4f};

/* 2 atanh(x) = 2 x + x^3 P(x^2), for |x| <= 3 - 2 sqrt(2) */
UF_TERMS double uf_log_terms[] = {0x1.5555555555592p-1, 0x1.999999997ff1ap-2, 0x1.24924941e1f25p-2,
                                  0x1.c71c52132eb92p-3, 0x1.74663d4a27177p-3, 0x1.39a1dc39a2dc8p-3,
                                  0x1.2f0457cbf29c3p-3};

/* erfc(x) = e^(-x^2) / (1 + x (1.75 - P(x) / Q(x))), from 0 until it underflows */
UF_TABLE const float uf_erfc_termsf[] = {0x1.3e4508p-1f, 0x1.fb454p-2f, 0x1.7787cep-3f,
                                         0x1.c1053p-6f, -0x1.7ee224p-11f};
UF_TABLE const float uf_erfc_divisor_termsf[] = {0x1p+0f, 0x1.3c891ap+0f, 0x1.757c9p-1f,
                                                 0x1.d3442ep-3f, 0x1.0ab2cep-5f};
UF_TERMS double uf_erfc_terms[] = {
    0x1.3e4515f7ac924p-1,  0x1.2e7e4f53e4ce9p+0,  0x1.1dc9324e03424p+0,  0x1.582f51f48260ap-1,
    0x1.1fd9148828cb9p-2,  0x1.585879c828aep-4,   0x1.2511b643314bap-6,  0x1.5378134dc53e1p-9,
    0x1.d80bcabf1dd78p-13, 0x1.e362791e812b7p-18, -0x1.579ca78d0baaap-22};
UF_TERMS double uf_erfc_divisor_terms[] = {0x1p+0,
                                           0x1.2b92e95df746bp+1,
                                           0x1.5b96eb60a8d2ep+1,
                                           0x1.0256dbbe40145p+1,
                                           0x1.0ddd578548281p+0,
                                           0x1.9c1ffe2e89ee5p-2,
                                           0x1.d14900e5458ebp-4,
                                           0x1.7ff0077c0b2ccp-6,
                                           0x1.bce716546c0acp-9,
                                           0x1.492f739676864p-12,
                                           0x1.de383b65cfdd7p-17};

/* erf(x) = 1 - e^-(x + x P(x) / Q(x)), from 0 until it rounds to 1 */
UF_TABLE const float uf_erf_termsf[] = {0x1.06eba6p-3f, 0x1.65bec8p-1f, 0x1.b13a9ep-2f,
                                        0x1.78bf56p-4f};
UF_TABLE const float uf_erf_divisor_termsf[] = {0x1p+0f, 0x1.ef557ap-2f, 0x1.8ab994p-4f,
                                                -0x1.732e4ap-12f};
UF_TERMS double uf_erf_terms[] = {
    0x1.06eba8214db68p-3, 0x1.b3d4a39ee3806p-1, 0x1.568423c7f03b9p+0,
    0x1.14e0233b30397p+0, 0x1.101d140a9377ep-1, 0x1.52bf243acfd75p-3,
    0x1.02cb2cd4157e3p-5, 0x1.a9bf220e88dbcp-9, 0x1.effe8fdc0abeep-14};
UF_TERMS double uf_erf_divisor_terms[] = {0x1p+0,
                                          0x1.abf4c3b2f7e21p+0,
                                          0x1.54dfa0feca918p+0,
                                          0x1.43c81f66b6c4cp-1,
                                          0x1.826c7de570916p-3,
                                          0x1.19c6334c7d092p-5,
                                          0x1.b8ede741f2401p-9,
                                          0x1.f015260eef56ap-14};

/* cbrt(x) to three digits, for x within a factor of sqrt(8) from 1 */
UF_TABLE const float uf_cbrt_termsf[] = {0x1.a91a58p-2f, 0x1.0d6954p+0f,  -0x1.85b844p-1f,
                                         0x1.8c5944p-2f, -0x1.ac0d38p-4f, 0x1.71d216p-7f};
UF_TERMS double uf_cbrt_terms[] = {0x1.a91a579e6de2bp-2,  0x1.0d6954ee1efd5p+0,
                                   -0x1.85b84785a4f06p-1, 0x1.8c5949687ec14p-2,
                                   -0x1.ac0d3e6ae227bp-4, 0x1.71d21a68fe3cep-7};

/* sin(x) = x + x^3 P(x^2), for |x| <= 1.57 */
UF_TABLE const float uf_sin_termsf[] = {-0x1.55554cp-3f, 0x1.110ed8p-7f, -0x1.9f704cp-13f,
                                        0x1.5dbcdep-19f};
UF_TERMS double uf_sin_terms[] = {
    -0x1.5555555555555p-3,  0x1.11111111110c7p-7,  -0x1.a01a01a014c03p-13, 0x1.71de3a5294905p-19,
    -0x1.ae6454ce18367p-26, 0x1.6123cb45116b6p-33, -0x1.ae43067d797dp-41,  0x1.88258e0df8011p-49};

/* tan(x) = x + x^3 P(x^2), for |x| <= 0.787 */
UF_TABLE const float uf_tan_termsf[] = {0x1.5554dap-2f, 0x1.112ecp-3f,  0x1.b568cp-5f,
                                        0x1.914148p-6f, 0x1.8bf84ep-9f, 0x1.357decp-7f};
UF_TERMS double uf_tan_terms[] = {
    0x1.55555555554e9p-2,   0x1.1111111118c51p-3,  0x1.ba1ba1b3faf37p-5,   0x1.664f49bd6313cp-6,
    0x1.226e100e0c3a4p-7,   0x1.d6d9866ae8e74p-9,  0x1.7d57723d52d5bp-10,  0x1.381b6ddaecd4dp-11,
    0x1.d0ed5dadaa789p-13,  0x1.2146c6a6a795bp-13, -0x1.dc1bfaf0e8759p-16, 0x1.7ee0821610887p-14,
    -0x1.80c27b77e78acp-15, 0x1.62071ca4f25dbp-16};

/* asin(x) = x + x^3 P(x^2), for |x| <= 0.5 */
UF_TABLE const float uf_asin_termsf[] = {0x1.5555c8p-3f, 0x1.33020ep-4f, 0x1.747a72p-5f,
                                         0x1.8c4bb4p-6f, 0x1.5950f2p-5f};
UF_TERMS double uf_asin_terms[] = {
    0x1.555555555539p-3,  0x1.333333336e832p-4, 0x1.6db6db427ad94p-5,  0x1.f1c72c38246a1p-6,
    0x1.6e89f460ffbcap-6, 0x1.1c6bdf28937eap-6, 0x1.c6fdfa8dceaa5p-7,  0x1.8ec165b7b63dep-7,
    0x1.abddcea3c55a2p-8, 0x1.3fea875396d1fp-6, -0x1.09c31ffb62b67p-6, 0x1.0567f3d31fc35p-5};

/* atan(x) = x + x^3 P(x^2), for |x| <= 1.0 */
UF_TABLE const float uf_atan_termsf[] = {-0x1.5554dcp-2f, 0x1.9978ecp-3f,  -0x1.230a9cp-3f,
                                         0x1.b4df4p-4f,   -0x1.3552c4p-4f, 0x1.61f4e2p-5f,
                                         -0x1.0c217ap-6f, 0x1.7ebdcep-9f};
UF_TERMS double uf_atan_terms[] = {
    -0x1.5555555555526p-2, 0x1.99999999955b4p-3,  -0x1.249249237f585p-3,  0x1.c71c717fcfb48p-4,
    -0x1.745d11ae7b377p-4, 0x1.3b13669a8ca37p-4,  -0x1.110e512acfa1dp-4,  0x1.e1bba6a0bc898p-5,
    -0x1.ae5e73c770349p-5, 0x1.82dadb6d4f864p-5,  -0x1.59a409ef11a82p-5,  0x1.2c2e742511984p-5,
    -0x1.e9fa5b9b1e4edp-6, 0x1.683d2db19664bp-6,  -0x1.c790918fdffc2p-7,  0x1.d7ba475643eecp-8,
    -0x1.7a3acc194ea08p-9, 0x1.b3fc86f2f29d2p-11, -0x1.3f37d6c3acb03p-13, 0x1.bbf02411960a7p-17};

#endif
