/* What ufuncc must be told of the library. Without this file, --wrap says what is missing. */
#include "lib/gauge.h"

#include <ufunc.h>

UF_CONST(gauge_curve)
UF_PRIVATE(gauge_has_failed)

UF_REPLACE(gauge_complain)
void stay_quiet(const char *format, ...)
{
    (void)format;
}

UF_INIT()
void fill_the_table(void)
{
    gauge_convert(0, "Pa", &(gauge_reading){0});
}
