/* Integer division by constants: check digits modulo 97, 11 and 10. */
#include "../row.h"

UF_VECTORIZE()
int check_digits(int account)
{
    int luhn = 0, weighted = 0, rest = account;

    for (int place = 0; place < 9; place++) {
        int digit = rest % 10;
        rest /= 10;
        weighted += (place + 2) * digit;
        if (place % 2 == 0)
            digit = 2 * digit / 10 + 2 * digit % 10;
        luhn += digit;
    }
    return (98 - account % 97 * 100 % 97) * 1000 + weighted % 11 * 10 + (10 - luhn % 10) % 10;
}

ROW(FIRST_GROUP, I32(1) = check_digits(I32(0)), {0, 999999999});
