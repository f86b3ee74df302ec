/* The threads of a crew, as fibers: each runs up to its next barrier in turn. The order of turns
 * changes at each barrier, so that a kernel that lacks one gives wrong results. */
#include "base/lock.h"

#include <sys/mman.h>
#include <ufunc/abi_ways.h>

enum {
    MAX_CREW = UF_SIMULATED_THREADS,
    DONE = 2 * MAX_CREW,
    STACK_BYTES = 1 << 20,
    GUARD_BYTES = 1 << 16
};

static void begin_fiber(void);

/* ThreadSanitizer follows each stack, so it has to be told of a switch. */
#if defined __has_feature
#if __has_feature(thread_sanitizer)
#define __SANITIZE_THREAD__ 1
#endif
#endif
#ifdef __SANITIZE_THREAD__
#include <sanitizer/tsan_interface.h>
#else
#define __tsan_create_fiber(flags) NULL
#define __tsan_get_current_fiber() NULL
#define __tsan_switch_to_fiber(fiber, flags) (void)(fiber)
#endif

#if defined __x86_64__

/* swapcontext makes two system calls, which would be most of the simulator's time. */
typedef void *context; /* a stack pointer, under the saved registers and a return address */

void uf_switch_fiber(context *from, const context *to);
__asm__(".pushsection .text\n"
        ".globl uf_switch_fiber\n"
        ".hidden uf_switch_fiber\n"
        "uf_switch_fiber:\n"
        "push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15\n"
        "mov %rsp, (%rdi); mov (%rsi), %rsp\n"
        "pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp\n"
        "ret\n"
        ".popsection");

__attribute__((no_sanitize("address"))) static void make_fiber(context *fiber, char *stack)
{
    uintptr_t *top = (uintptr_t *)(stack + STACK_BYTES);

    top[-1] = 0;
    top[-2] = (uintptr_t)begin_fiber;
    *fiber = top - 8;
}

/* That switch leaves the floating-point mode alone, so a fiber already has the caller's. */
#define note_callers_mode() (void)0
#define take_callers_mode() (void)0

#else

#include <fenv.h>
#include <ucontext.h>

typedef ucontext_t context;
#define uf_switch_fiber swapcontext

static void make_fiber(context *fiber, char *stack)
{
    getcontext(fiber);
    fiber->uc_stack = (stack_t){.ss_sp = stack, .ss_size = STACK_BYTES};
    makecontext(fiber, begin_fiber, 0);
}

/* swapcontext gives a fiber back the floating-point mode that it had in an earlier crew. */
static fenv_t callers_mode; /* guarded by UF_CREW_LOCK */
#define note_callers_mode() fegetenv(&callers_mode)
#define take_callers_mode() fesetenv(&callers_mode)

#endif

/* Guarded by UF_CREW_LOCK. */
static struct {
    char *stacks[MAX_CREW];
    context fibers[MAX_CREW], scheduler;
    void *watched[MAX_CREW], *watched_scheduler; /* the same, for ThreadSanitizer */
    uint32_t awaited[MAX_CREW];                  /* the size of the group that each waits for */
    uint32_t current;
    void (*thread)(void *, uint32_t);
    void *argument;
} crew;

void uf_simulate_barrier(uint32_t group)
{
    context *own = &crew.fibers[crew.current];

    crew.awaited[crew.current] = group;
    __tsan_switch_to_fiber(crew.watched_scheduler, 0);
    uf_switch_fiber(own, &crew.scheduler);
}

/* A fiber outlives its thread, and runs the one of that rank in the next crew. */
static void begin_fiber(void)
{
    for (;;) {
        take_callers_mode();
        crew.thread(crew.argument, crew.current);
        uf_simulate_barrier(DONE);
    }
}

static bool hire(uint32_t rank)
{
    if (crew.stacks[rank])
        return true;
    char *memory = mmap(NULL, GUARD_BYTES + STACK_BYTES, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED)
        return false;
    (void)mprotect(memory, GUARD_BYTES, PROT_NONE);
    crew.stacks[rank] = memory + GUARD_BYTES;
    make_fiber(&crew.fibers[rank], crew.stacks[rank]);
    crew.watched[rank] = __tsan_create_fiber(0);
    return true;
}

int uf_simulate_crew(uint32_t size, void (*thread)(void *, uint32_t), void *argument)
{
    bool hired = size <= MAX_CREW;

    uf_take_lock(UF_CREW_LOCK);
    note_callers_mode();
    crew.thread = thread;
    crew.argument = argument;
    crew.watched_scheduler = __tsan_get_current_fiber();
    for (uint32_t rank = 0; hired && rank < size; rank++) {
        hired = hire(rank);
        crew.awaited[rank] = 0;
    }
    /* Those that wait for the smallest groups go on, since a larger group is waiting for them. */
    for (uint32_t round = 0, least = 0; hired && least != DONE; round++) {
        uint32_t released = least;
        least = DONE;
        for (uint32_t turn = 0; turn < size; turn++) {
            crew.current = round % 2 ? turn : size - 1 - turn;
            if (crew.awaited[crew.current] == released) {
                context *next = &crew.fibers[crew.current];
                __tsan_switch_to_fiber(crew.watched[crew.current], 0);
                uf_switch_fiber(&crew.scheduler, next);
            }
            if (crew.awaited[crew.current] < least)
                least = crew.awaited[crew.current];
        }
    }
    uf_drop_lock(UF_CREW_LOCK);
    return !hired;
}
