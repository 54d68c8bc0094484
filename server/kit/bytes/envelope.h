/* The wrapping that the kit's file formats share, which tells a foreign, newer, cut or damaged file
 * from a sound one before its content is read:
 *
 *     magic (8 bytes)   version (u32)   size of the content (u64)   content   checksum (u64)
 */
#ifndef KIT_BYTES_ENVELOPE_H
#define KIT_BYTES_ENVELOPE_H

#include "bytes/reader.h"
#include "bytes/writer.h"

#define RTK_MAGIC_SIZE 8

typedef struct rtk_file_kind {
    char magic[RTK_MAGIC_SIZE + 1];
    uint32_t version;    /* to write; those from 1 up to it are read */
    const char *name;    /* "map" */
    const char *made_by; /* "retick-import map" */
} rtk_file_kind;

/* Why a file was refused, as words to put after its name and a colon. */
typedef struct rtk_refusal {
    char reason[256];
} rtk_refusal;

/* Sets the reason. Always false, to be returned. */
__attribute__((format(printf, 2, 3))) bool rtk_refuse(rtk_refusal *refusal, const char *format,
                                                      ...);

/* Begin on an empty writer, append the content, then seal. */
void rtk_envelope_begin(rtk_byte_writer *writer, const rtk_file_kind *kind);
void rtk_envelope_seal(rtk_byte_writer *writer);

/* Points `content` into the data. The checksum stops accidents only: still check every index. */
bool rtk_envelope_open(const rtk_file_kind *kind, const void *data, size_t size,
                       rtk_byte_reader *content, rtk_refusal *refusal);

/* Any change within one aligned 8-byte word is certain to change it. */
uint64_t rtk_checksum(const void *data, size_t size);

#endif
