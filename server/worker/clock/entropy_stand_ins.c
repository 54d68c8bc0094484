/* The ways in which C and C++ ask the system for entropy. */
#undef _FORTIFY_SOURCE /* it would define some of these itself */

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>
#include <unistd.h>

#include "os/entropy.h"
#include "virtual_clock.h"

/* std::random_device::operator(), which may ask the processor and not the system. */
#define RANDOM_DEVICE "_ZNSt13random_device9_M_getvalEv"

/* Older C libraries lack the first three, and the rest are in no header. */
/* NOLINTBEGIN(readability-redundant-declaration,bugprone-reserved-identifier,cert-dcl*) */
/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
STAND_IN uint32_t arc4random(void);
STAND_IN void arc4random_buf(void *data, size_t size);
STAND_IN uint32_t arc4random_uniform(uint32_t bound);
STAND_IN unsigned random_device_next(void *device) __asm__(RANDOM_DEVICE);
STAND_IN ssize_t __read_chk(int file, void *data, size_t size, size_t room);
STAND_IN size_t __fread_chk(void *data, size_t room, size_t size, size_t count, FILE *stream);

STAND_IN ssize_t getrandom(void *data, size_t size, unsigned flags)
{
    return virtual_clock_entropy(__func__, data, size) ? (ssize_t)size
                                                       : REAL(getrandom)(data, size, flags);
}

STAND_IN int getentropy(void *data, size_t size)
{
    return virtual_clock_entropy(__func__, data, size) ? 0 : REAL(getentropy)(data, size);
}

static void draw(const char *function, void *data, size_t size)
{
    if (virtual_clock_entropy(function, data, size))
        return;

    for (size_t done = 0; done < size;) {
        ssize_t got = REAL(getrandom)((uint8_t *)data + done, size - done, 0);
        if (got < 0 && errno != EINTR)
            abort();
        done += got > 0 ? (size_t)got : 0;
    }
}

STAND_IN void arc4random_buf(void *data, size_t size)
{
    draw(__func__, data, size);
}

STAND_IN uint32_t arc4random(void)
{
    uint32_t bits;
    draw(__func__, &bits, sizeof bits);
    return bits;
}

STAND_IN uint32_t arc4random_uniform(uint32_t bound)
{
    uint64_t bits;
    draw(__func__, &bits, sizeof bits);
    return bound ? (uint32_t)(bits % bound) : 0;
}

STAND_IN unsigned random_device_next(void *device)
{
    unsigned bits;
    if (virtual_clock_entropy("std::random_device", &bits, sizeof bits))
        return bits;

    unsigned (*real)(void *) =
        (unsigned (*)(void *))library_symbol("libstdc++.so.6", RANDOM_DEVICE);
    if (real)
        return real(device);

    REAL(getentropy)(&bits, sizeof bits); /* the module has the C++ library linked into it */
    return bits;
}

static bool read_device(int file, void *data, size_t size)
{
    return virtual_clock_wants_entropy() && is_entropy_device(file) &&
           virtual_clock_entropy("/dev/urandom", data, size);
}

STAND_IN ssize_t read(int file, void *data, size_t size)
{
    return read_device(file, data, size) ? (ssize_t)size : REAL(read)(file, data, size);
}

STAND_IN ssize_t __read_chk(int file, void *data, size_t size, size_t room)
{
    return size <= room ? read(file, data, size) : REAL(__read_chk)(file, data, size, room);
}

STAND_IN size_t fread(void *data, size_t size, size_t count, FILE *stream)
{
    int cause = errno; /* a stream in memory has no descriptor */
    bool answered =
        virtual_clock_wants_entropy() && read_device(fileno(stream), data, size * count);
    errno = cause;
    return answered ? count : REAL(fread)(data, size, count, stream);
}

STAND_IN size_t __fread_chk(void *data, size_t room, size_t size, size_t count, FILE *stream)
{
    if (size && count <= room / size)
        return fread(data, size, count, stream);
    return REAL(__fread_chk)(data, room, size, count, stream);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
/* NOLINTEND(readability-redundant-declaration,bugprone-reserved-identifier,cert-dcl*) */
