/* Starting a process in a known state, and tying its life to another's. */
#ifndef OS_PROCESSES_H
#define OS_PROCESSES_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

#define MOST_GIVEN_FILES 8

/* In place of a descriptor. */
enum {
    FILE_INHERITED = -1,
    FILE_NULL_DEVICE = -2,
};

struct program {
    char *const *words; /* ends with NULL. The first is a path */

    /* What its descriptors 0, 1, 2 and so on are to be. */
    int files[MOST_GIVEN_FILES];
    int file_count;
    bool closes_other_files;

    bool fixes_addresses;           /* where the system allows it */
    const char *const *environment; /* changes to ours, or NULL */
    bool has_own_group;
};

/* Our environment with changes, up to a NULL: "NAME=VALUE" sets a variable, and "NAME" removes it.
 * The caller frees the list, which borrows its texts. */
const char **changed_environment(const char *const *changes);

/* Every signal starts unblocked and at its default. Returns 0 or an errno. */
int program_start(const struct program *program, pid_t *id);

/* The file that this process runs, for the caller to free. NULL if it is not known. */
char *own_program_path(void);

/* What ps shows for this process. It is cut to 15 bytes. */
void set_own_name(const char *name);

/* These ask the kernel itself, since getpid() and kill() may have stand-ins. */
pid_t own_process_id(void);
int kernel_kill(pid_t process, int signal);

/* From now on the kernel kills this process when the writing end of that pipe closes. Unlike
 * PR_SET_PDEATHSIG, that holds with a debugger in between, and whichever thread started it. */
void die_with_pipe(int pipe);

/* The same for a process group, for as long as any process has the reading end open. */
void kill_group_with_pipe(pid_t group, int pipe);

/* Ends this process as another one ended, by its wait status, but without a core file. */
_Noreturn void end_with_status(int status);

/* Between these, a descendant whose parent ends becomes this process's child. Calls may nest, and
 * come from any thread. */
void orphans_begin_adopting(void);
void orphans_end_adopting(void);

/* The memory that it has in use, apart from files and shared memory; 0 if that is not known. */
size_t process_own_bytes(pid_t process);

/* For a wait status: "Aborted (SIGABRT)", "it exited with status 3". The caller frees it. */
char *describe_wait_status(int status);

#endif
