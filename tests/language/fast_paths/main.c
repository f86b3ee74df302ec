#include "support/listed.h"

int main(void)
{
    return run_listed("fast_paths", add_case);
}
