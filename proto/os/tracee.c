#include "tracee.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/signalfd.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/memory.h"

/* Another thread of ours may take the SIGCHLD that would end a wait. */
#define LONGEST_WAIT_MILLISECONDS 1

int process_memory_open(pid_t process, struct error *error)
{
    char *path = format_text("/proc/%d/mem", process);
    int memory = open(path, O_RDWR | O_CLOEXEC);
    if (memory < 0)
        error_set(error, VERDICT_ERROR, "cannot read the game's memory: %s", strerror(errno));
    free(path);
    return memory;
}

uint64_t process_memory_touched(pid_t process, uint64_t start, uint64_t size)
{
    const uint64_t present_or_swapped = UINT64_C(3) << 62, page = (uint64_t)getpagesize();
    char *path = format_text("/proc/%d/pagemap", process);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    size_t count = (start + size - 1) / page - start / page + 1;
    uint64_t *pages = allocate(count, sizeof *pages);

    if (pread(file, pages, count * sizeof *pages, (off_t)(start / page * sizeof *pages)) ==
        (ssize_t)(count * sizeof *pages)) {
        while (count > 1 && !(pages[count - 1] & present_or_swapped))
            count--;
    }
    if (file >= 0)
        close(file);
    free(pages);
    free(path);

    uint64_t touched = count * page - start % page;
    return touched < size ? touched : size;
}

#if defined(__x86_64__)

enum {
    STATUS_REGISTER = 6,
    CONTROL_REGISTER = 7,
};

static size_t debug_register(int number)
{
    return offsetof(struct user, u_debugreg) + (size_t)number * sizeof(uint64_t);
}

static bool arm(pid_t thread, const struct watchpoint *watchpoints)
{
    static const uint64_t on_write = 1, lengths[] = {[1] = 0, [2] = 1, [4] = 3, [8] = 2};
    uint64_t control = 0;
    for (int i = 0; i < WATCHPOINTS; i++) {
        if (!watchpoints[i].size)
            continue;
        if (ptrace(PTRACE_POKEUSER, thread, debug_register(i), watchpoints[i].address) != 0)
            return false;
        control |= UINT64_C(1) << 2 * i;
        if (!watchpoints[i].is_code)
            control |= (on_write | lengths[watchpoints[i].size] << 2) << (16 + 4 * i);
    }
    return ptrace(PTRACE_POKEUSER, thread, debug_register(CONTROL_REGISTER), control) == 0;
}

static struct tracee_stop read_trap(pid_t thread)
{
    long status = ptrace(PTRACE_PEEKUSER, thread, debug_register(STATUS_REGISTER), NULL);
    long next = ptrace(PTRACE_PEEKUSER, thread, offsetof(struct user, regs.rip), NULL);
    return (struct tracee_stop){TRACEE_WROTE, status & ((1 << WATCHPOINTS) - 1), (uint64_t)next};
}

static struct tracee_stop step_back(pid_t thread)
{
    long trap = ptrace(PTRACE_PEEKUSER, thread, offsetof(struct user, regs.rip), NULL) - 1;
    ptrace(PTRACE_POKEUSER, thread, offsetof(struct user, regs.rip), trap);
    return (struct tracee_stop){TRACEE_TRAPPED, .next_instruction = (uint64_t)trap};
}

uint64_t tracee_register(const struct tracee *tracee, int number)
{
    struct user_regs_struct all = {0};
    ptrace(PTRACE_GETREGS, tracee->stopped, NULL, &all);
    const uint64_t numbered[] = {all.rax, all.rdx, all.rcx, all.rbx, all.rsi,
                                 all.rdi, all.rbp, all.rsp, all.r8,  all.r9};
    return number < (int)COUNT_OF(numbered) ? numbered[number] : 0;
}

struct result_registers tracee_result(const struct tracee *tracee)
{
    struct user_regs_struct integers = {0};
    struct user_fpregs_struct reals = {0};
    ptrace(PTRACE_GETREGS, tracee->stopped, NULL, &integers);
    ptrace(PTRACE_GETFPREGS, tracee->stopped, NULL, &reals);

    struct result_registers result = {.integers = {integers.rax, integers.rdx}};
    memcpy(&result.reals[0], &reals.xmm_space[0], sizeof result.reals[0]);
    memcpy(&result.reals[1], &reals.xmm_space[4], sizeof result.reals[1]);
    return result;
}

void tracee_set_result(const struct tracee *tracee, struct result_registers result)
{
    struct user_fpregs_struct reals = {0};
    ptrace(PTRACE_GETFPREGS, tracee->stopped, NULL, &reals);
    memcpy(&reals.xmm_space[0], &result.reals[0], sizeof result.reals[0]);
    memcpy(&reals.xmm_space[4], &result.reals[1], sizeof result.reals[1]);
    ptrace(PTRACE_SETFPREGS, tracee->stopped, NULL, &reals);
    ptrace(PTRACE_POKEUSER, tracee->stopped, offsetof(struct user, regs.rax), result.integers[0]);
    ptrace(PTRACE_POKEUSER, tracee->stopped, offsetof(struct user, regs.rdx), result.integers[1]);
}

#else

uint64_t tracee_register(const struct tracee *tracee, int number)
{
    (void)tracee, (void)number;
    return 0;
}

struct result_registers tracee_result(const struct tracee *tracee)
{
    (void)tracee;
    return (struct result_registers){0};
}

void tracee_set_result(const struct tracee *tracee, struct result_registers result)
{
    (void)tracee, (void)result;
}

static bool arm(pid_t thread, const struct watchpoint *watchpoints)
{
    (void)thread;
    errno = ENOTSUP;
    return !watchpoints[0].size && !watchpoints[1].size;
}

static struct tracee_stop read_trap(pid_t thread)
{
    (void)thread;
    return (struct tracee_stop){.event = TRACEE_WROTE};
}

static struct tracee_stop step_back(pid_t thread)
{
    (void)thread;
    return (struct tracee_stop){.event = TRACEE_FAULTS};
}

#endif

/* Without WEXITED, a process that has ended is left for its session to reap. */
static enum tracee_event take_stop(struct tracee *tracee, pid_t thread, int flags)
{
    siginfo_t info = {0};
    while (waitid(P_PID, (id_t)thread, &info, WSTOPPED | __WALL | flags) != 0) {
        if (errno != EINTR)
            return TRACEE_GONE;
    }
    if (!info.si_pid)
        return TRACEE_RUNS;

    int event = info.si_status >> 8, signal = info.si_status & 0xff;
    siginfo_t cause = {0};
    if (!event && signal == SIGTRAP)
        ptrace(PTRACE_GETSIGINFO, thread, NULL, &cause);
    bool wrote = cause.si_code == TRAP_HWBKPT;
    bool is_trapped = cause.si_code == SI_KERNEL && tracee->has_traps;

    tracee->stopped = thread;
    tracee->pending_signal = event || wrote || is_trapped ? 0 : signal;
    if (wrote || is_trapped)
        return wrote ? TRACEE_WROTE : TRACEE_TRAPPED;
    if (event)
        return event == PTRACE_EVENT_EXIT ? TRACEE_FAULTS : TRACEE_RUNS;
    bool is_fatal = signal == SIGSEGV || signal == SIGBUS || signal == SIGFPE || signal == SIGILL ||
                    signal == SIGABRT || signal == SIGTRAP;
    return is_fatal ? TRACEE_FAULTS : TRACEE_RUNS;
}

static void resume(struct tracee *tracee)
{
    if (tracee->stopped)
        ptrace(PTRACE_CONT, tracee->stopped, NULL, (long)tracee->pending_signal);
    tracee->stopped = 0;
}

static bool stop_thread(struct tracee *tracee, pid_t thread)
{
    return tracee->stopped == thread || (ptrace(PTRACE_INTERRUPT, thread, NULL, NULL) == 0 &&
                                         take_stop(tracee, thread, 0) != TRACEE_GONE);
}

static bool attach_thread(struct tracee *tracee, pid_t thread)
{
    if (ptrace(PTRACE_SEIZE, thread, NULL, PTRACE_O_TRACEEXIT) != 0)
        return false;

    *APPEND(tracee->threads, tracee->thread_count) = thread;
    bool armed = stop_thread(tracee, thread) && arm(thread, tracee->watchpoints);
    if (armed)
        resume(tracee);
    return armed;
}

static void attach_other_threads(struct tracee *tracee, pid_t process)
{
    char *path = format_text("/proc/%d/task", process);
    DIR *folder = opendir(path);
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        pid_t thread = (pid_t)strtol(entry->d_name, NULL, 10);
        if (thread > 0 && thread != process)
            attach_thread(tracee, thread);
    }
    if (folder)
        closedir(folder);
    free(path);
}

bool tracee_attach(struct tracee *tracee, pid_t process,
                   const struct watchpoint watchpoints[WATCHPOINTS], struct error *error)
{
    *tracee = (struct tracee){0};
    memcpy(tracee->watchpoints, watchpoints, sizeof tracee->watchpoints);

    sigset_t children;
    sigemptyset(&children);
    sigaddset(&children, SIGCHLD);
    pthread_sigmask(SIG_BLOCK, &children, &tracee->usual_mask);
    tracee->signals = signalfd(-1, &children, SFD_NONBLOCK | SFD_CLOEXEC);

    if (!attach_thread(tracee, process)) {
        error_set(error, VERDICT_ERROR, "cannot set a watchpoint with ptrace: %s", strerror(errno));
        tracee_detach(tracee);
        return false;
    }
    attach_other_threads(tracee, process);
    return true;
}

static struct tracee_stop look(struct tracee *tracee)
{
    for (size_t i = 0; i < tracee->thread_count && !tracee->stopped; i++) {
        enum tracee_event event = take_stop(tracee, tracee->threads[i], WNOHANG);
        if (event == TRACEE_WROTE)
            return read_trap(tracee->stopped);
        if (event == TRACEE_TRAPPED)
            return step_back(tracee->stopped);
        if (event != TRACEE_RUNS && i == 0)
            return (struct tracee_stop){.event = event};
        if (event == TRACEE_FAULTS && tracee->pending_signal)
            return (struct tracee_stop){.event = event};
    }
    return (struct tracee_stop){.event = TRACEE_RUNS};
}

struct tracee_stop tracee_continue(struct tracee *tracee, int wake)
{
    resume(tracee);
    struct pollfd sources[] = {{.fd = tracee->signals, .events = POLLIN},
                               {.fd = wake, .events = POLLIN}};
    struct signalfd_siginfo taken;
    if (wake >= 0 && poll(sources, COUNT_OF(sources), LONGEST_WAIT_MILLISECONDS) > 0 &&
        sources[0].revents && read(tracee->signals, &taken, sizeof taken) < 0)
        return (struct tracee_stop){.event = TRACEE_RUNS};
    return look(tracee);
}

void tracee_interrupt(struct tracee *tracee)
{
    if (tracee->stopped != tracee->threads[0])
        resume(tracee);
    stop_thread(tracee, tracee->threads[0]);
}

void tracee_watch(struct tracee *tracee, int place, struct watchpoint watchpoint)
{
    tracee->watchpoints[place] = watchpoint;
    arm(tracee->stopped, tracee->watchpoints);
}

static void detach_thread(struct tracee *tracee, pid_t thread)
{
    static const struct watchpoint none[WATCHPOINTS];
    if (stop_thread(tracee, thread)) {
        arm(thread, none);
        ptrace(PTRACE_DETACH, thread, NULL, (long)tracee->pending_signal);
    } else if (thread != tracee->threads[0]) {
        waitpid(thread, NULL, __WALL | WNOHANG); /* or the process could never be reaped */
    }
    tracee->stopped = 0;
}

/* The stopped thread comes last, since its signal may end the others. */
void tracee_detach(struct tracee *tracee)
{
    pid_t last = tracee->stopped;
    int signal = tracee->pending_signal;
    for (size_t i = 0; i < tracee->thread_count; i++) {
        if (tracee->threads[i] != last)
            detach_thread(tracee, tracee->threads[i]);
    }
    tracee->stopped = last;
    tracee->pending_signal = signal;
    if (last)
        detach_thread(tracee, last);

    if (tracee->signals >= 0)
        close(tracee->signals);
    pthread_sigmask(SIG_SETMASK, &tracee->usual_mask, NULL);
    free(tracee->threads);
}
