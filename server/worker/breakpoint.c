#include "breakpoint.h"

void (*volatile retick_callbacks[3])(void);

__attribute__((noinline)) void retick_breakpoint(void)
{
    /* An empty function's calls would be optimized away. */
    __asm__ volatile("" ::: "memory");
}
