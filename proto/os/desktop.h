/* The user's desktop, if there is one. */
#ifndef OS_DESKTOP_H
#define OS_DESKTOP_H

/* Has the user's browser open an address, without waiting for it. With no desktop it does nothing.
 */
void desktop_open(const char *address);

#endif
