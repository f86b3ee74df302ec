/* One thread of the cpu target against a plain -O2 loop over the same function. */
#include "rows.h"

#include <stdio.h>

static double speed_up(const Row *row, int64_t elements)
{
    Work plain = make_work(row, elements), ours = plain;
    Contender a = {row->plain, &plain, 0}, b = {row->ours, &ours, 0};

    ours.options.target = UF_CPU;
    row->ours(&ours);
    check_result(row, &plain, &ours.output);
    race(&a, &b, NULL);
    free_work(&plain);
    uf_free(&ours.output);
    return a.seconds / b.seconds;
}

int main(void)
{
    printf("One thread, %s, float32: times as fast as a plain -O2 loop.\n", uf_cpu_isa());
    printf("%-24s %14s %14s\n", "workload", "2^14 elements", "2^24 elements");
    for (const Row *row = rows; row->name; row++) {
        double small = speed_up(row, 1 << 14);
        printf("%-24s %14.1f %14.1f\n", row->name, small, speed_up(row, 1 << 24));
    }
    return 0;
}
