/* How many things this process can do at once. */
#ifndef OS_CORES_H
#define OS_CORES_H

#include <sched.h>

/* Not the machine's count: a batch system or a container may have given us fewer. */
static inline unsigned available_cores(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (unsigned)CPU_COUNT(&cores) : 1;
}

#endif
