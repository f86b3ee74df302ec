/* Calendar arithmetic, with checks. */
#include "../row.h"

static const int MONTH_DAYS[12] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};

static int is_leap(int year)
{
    return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
}

/* The result is negative for a date that does not exist. */
UF_VECTORIZE()
int day_number(int year, int month, int day, double *modified_julian, int *weekday)
{
    int days;

    *modified_julian = 0.0;
    *weekday = 0;
    if (month < 1 || month > 12)
        return -1;
    if (day < 1 || day > MONTH_DAYS[month - 1] + (month == 2 && is_leap(year) ? 1 : 0))
        return -2;
    if (month < 3) {
        year--;
        month += 12;
    }
    days = 365 * year + year / 4 - year / 100 + year / 400 + (153 * (month - 3) + 2) / 5 + day;
    *modified_julian = days - 678882;
    *weekday = (days + 1) % 7 + 1;
    return 0;
}

ROW(FIRST_GROUP, I32(3) = day_number(I32(0), I32(1), I32(2), &F64(4), &I32(5)), {1900, 2100},
    {1, 12}, {1, 31});
