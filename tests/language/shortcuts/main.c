#include "support/listed.h"

int main(void)
{
    return run_listed("shortcuts", add_case);
}
