#include "bytes/envelope.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#define SIZE_OFFSET (RTK_MAGIC_SIZE + sizeof(uint32_t))
#define HEADER_SIZE (SIZE_OFFSET + sizeof(uint64_t))
#define CHECKSUM_SIZE sizeof(uint64_t)
#define LFS_POINTER "version https://git-lfs"

bool rtk_refuse(rtk_refusal *refusal, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(refusal->reason, sizeof refusal->reason, format, arguments);
    va_end(arguments);
    return false;
}

/* Each operation can be undone, so two sums that have come apart stay apart. */
static uint64_t mix(uint64_t sum, uint64_t word)
{
    sum = (sum ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    return sum ^ sum >> 29;
}

uint64_t rtk_checksum(const void *data, size_t size)
{
    rtk_byte_reader reader = {.next = data, .left = size};
    uint64_t sum = mix(1, size);
    while (reader.left >= sizeof(uint64_t))
        sum = mix(sum, rtk_take_u64(&reader));

    uint64_t tail = 0;
    while (reader.left > 0)
        tail = tail << 8 | rtk_take_u8(&reader);
    return mix(sum, tail);
}

void rtk_envelope_begin(rtk_byte_writer *writer, const rtk_file_kind *kind)
{
    rtk_append_bytes(writer, kind->magic, RTK_MAGIC_SIZE);
    rtk_append_u32(writer, kind->version);
    rtk_append_u64(writer, 0);
}

void rtk_envelope_seal(rtk_byte_writer *writer)
{
    if (writer->failed)
        return;

    size_t end = writer->size;
    writer->size = SIZE_OFFSET;
    rtk_append_u64(writer, end - HEADER_SIZE);
    writer->size = end;
    rtk_append_u64(writer, rtk_checksum(writer->data, end));
}

static bool begins_with(const void *data, size_t size, const char *prefix, size_t length)
{
    return memcmp(data, prefix, size < length ? size : length) == 0;
}

static bool is_of_kind(const rtk_file_kind *kind, const void *data, size_t size,
                       rtk_refusal *refusal)
{
    if (size == 0)
        return rtk_refuse(refusal, "the file is empty");
    if (begins_with(data, size, kind->magic, RTK_MAGIC_SIZE))
        return true;
    if (size > strlen(LFS_POINTER) && begins_with(data, size, LFS_POINTER, strlen(LFS_POINTER)))
        return rtk_refuse(refusal, "a Git LFS pointer; fetch the file with: git lfs pull");
    return rtk_refuse(refusal, "not a retick %s; make one with: %s", kind->name, kind->made_by);
}

bool rtk_envelope_open(const rtk_file_kind *kind, const void *data, size_t size,
                       rtk_byte_reader *content, rtk_refusal *refusal)
{
    if (!is_of_kind(kind, data, size, refusal))
        return false;
    if (size < HEADER_SIZE + CHECKSUM_SIZE)
        return rtk_refuse(refusal, "the %s is cut off after %zu bytes", kind->name, size);

    rtk_byte_reader reader = {.next = data, .left = size};
    rtk_take_bytes(&reader, RTK_MAGIC_SIZE);
    uint32_t version = rtk_take_u32(&reader);
    uint64_t declared = rtk_take_u64(&reader);
    size_t present = reader.left - CHECKSUM_SIZE;
    if (version == 0 || version > kind->version)
        return rtk_refuse(refusal,
                          "the %s has format version %" PRIu32 ", but this build reads %" PRIu32
                          "; make it again with: %s",
                          kind->name, version, kind->version, kind->made_by);
    if (declared != present)
        return rtk_refuse(refusal, "the %s is %s: it has %zu bytes of content, not %" PRIu64,
                          kind->name, declared > present ? "cut off" : "damaged", present,
                          declared);

    *content = (rtk_byte_reader){.next = rtk_take_bytes(&reader, present), .left = present};
    if (rtk_take_u64(&reader) != rtk_checksum(data, size - CHECKSUM_SIZE))
        return rtk_refuse(refusal, "the %s is damaged: its checksum does not match", kind->name);
    return true;
}
