#include "pack.h"

#include "text/escape.h"

#define MAP_16 0xde

static int append(void *out, const char *data, size_t size)
{
    buffer_add(out, data, size);
    return 0;
}

msgpack_packer packer_into(struct buffer *out)
{
    return (msgpack_packer){out, append};
}

static bool is_ascii(const char *text, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        if ((uint8_t)text[i] > 0x7f)
            return false;
    }
    return true;
}

void pack_span(struct buffer *out, const char *text, size_t size)
{
    msgpack_packer packer = packer_into(out);
    if (is_ascii(text, size)) {
        msgpack_pack_str_with_body(&packer, text, size);
        return;
    }

    struct buffer valid = {0};
    escape_utf8(&valid, text, size);
    msgpack_pack_str_with_body(&packer, valid.data, valid.size);
    buffer_free(&valid);
}

void pack_text(struct buffer *out, const char *text)
{
    pack_span(out, text, strlen(text));
}

struct map map_begin(struct buffer *out)
{
    struct map map = {out, out->size};
    buffer_add(out, (uint8_t[]){MAP_16, 0, 0}, 3);
    return map;
}

msgpack_packer map_key(struct map map, const char *key)
{
    uint8_t *count = map.out->data + map.start + 1;
    if (++count[1] == 0)
        count[0]++;
    pack_text(map.out, key);
    return packer_into(map.out);
}

struct map map_map(struct map map, const char *key)
{
    map_key(map, key);
    return map_begin(map.out);
}

void map_array(struct map map, const char *key, size_t count)
{
    msgpack_packer packer = map_key(map, key);
    msgpack_pack_array(&packer, count);
}

void map_text(struct map map, const char *key, const char *text)
{
    if (text) {
        map_key(map, key);
        pack_text(map.out, text);
    }
}

void map_text_or_nil(struct map map, const char *key, const char *text)
{
    msgpack_packer packer = map_key(map, key);
    if (text)
        pack_text(map.out, text);
    else
        msgpack_pack_nil(&packer);
}

void map_bool(struct map map, const char *key, bool truth)
{
    msgpack_packer packer = map_key(map, key);
    if (truth)
        msgpack_pack_true(&packer);
    else
        msgpack_pack_false(&packer);
}

void map_natural(struct map map, const char *key, uint64_t number)
{
    msgpack_packer packer = map_key(map, key);
    msgpack_pack_uint64(&packer, number);
}

void map_real(struct map map, const char *key, double number)
{
    msgpack_packer packer = map_key(map, key);
    msgpack_pack_double(&packer, number);
}

void map_bytes(struct map map, const char *key, const void *data, size_t size)
{
    msgpack_packer packer = map_key(map, key);
    msgpack_pack_bin_with_body(&packer, data, size);
}
