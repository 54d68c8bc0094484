/* What the kernel knows of an open file. */
#ifndef OS_DESCRIPTORS_H
#define OS_DESCRIPTORS_H

/* Its present path, which follows it when it is moved, for the caller to free. NULL if it has been
 * removed. Without /proc it is known only while the file stays at `first_path`. */
char *descriptor_path(int file, const char *first_path);

/* Lets this process have as many open as the system allows it. */
void descriptors_raise_limit(void);

#endif
