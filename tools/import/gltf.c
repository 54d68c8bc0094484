#include "gltf.h"

#include <math.h>
#include <stdio.h>

#include "core/memory.h"
#include "files/sources.h"
#include "scene.h"

#define GLB_HEADER_SIZE 20 /* the file's, and that of its JSON chunk */
#define CHUNK_HEADER_SIZE 8
#define LARGEST_BUFFER ((size_t)1 << 32)

enum {
    GLTF_BYTE = 5120,
    GLTF_SHORT = 5122,
    GLTF_FLOAT = 5126,
};

/* A missing one is 0. One that makes no sense is larger than any buffer. */
static size_t size_of(const json_t *number)
{
    double value = json_number_value(number);
    return value >= 0 && value <= (double)LARGEST_BUFFER ? (size_t)value : LARGEST_BUFFER + 1;
}

static size_t size_in(const json_t *object, const char *key)
{
    return size_of(json_object_get(object, key));
}

static size_t buffer_count(const struct gltf *gltf)
{
    return json_array_size(json_object_get(gltf->document, "buffers"));
}

static const char *uri_of(const struct gltf *gltf, size_t buffer)
{
    const json_t *buffers = json_object_get(gltf->document, "buffers");
    return json_string_value(json_object_get(json_array_get(buffers, buffer), "uri"));
}

static bool is_data_uri(const char *uri)
{
    return strncmp(uri, "data:", strlen("data:")) == 0;
}

/* Beside the glTF file, with escapes such as %20 undone. The caller frees it. */
static char *path_of_uri(const struct gltf *gltf, const char *uri)
{
    struct buffer path = {0};
    const char *slash = strrchr(gltf->path, '/');
    buffer_add(&path, gltf->path, slash && *uri != '/' ? (size_t)(slash + 1 - gltf->path) : 0);
    for (; *uri; uri++) {
        bool escaped = *uri == '%' && strspn(uri + 1, "0123456789ABCDEFabcdef") >= 2;
        buffer_add_char(&path,
                        escaped ? (char)strtol((char[]){uri[1], uri[2], 0}, NULL, 16) : *uri);
        uri += escaped ? 2 : 0;
    }
    return buffer_text(&path);
}

void gltf_open(struct gltf *gltf, const char *path)
{
    *gltf = (struct gltf){.path = path};
    bool binary = has_extension(path, "glb");
    FILE *file = binary || has_extension(path, "gltf") ? fopen(path, "rb") : NULL;
    if (!file)
        return;

    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    char start[sizeof byte_order_mark] = {0};
    size_t marked = fread(start, 1, strlen(byte_order_mark), file);
    marked = strcmp(start, byte_order_mark) == 0 ? marked : 0;
    fseek(file, binary ? GLB_HEADER_SIZE : (long)marked, SEEK_SET);
    gltf->document = json_loadf(file, JSON_DISABLE_EOF_CHECK | JSON_DECODE_INT_AS_REAL, NULL);
    fclose(file);

    gltf->buffers = allocate(buffer_count(gltf), sizeof *gltf->buffers);
    for (size_t i = 0; i < buffer_count(gltf); i++) {
        const char *uri = uri_of(gltf, i);
        char *beside = uri && !is_data_uri(uri) ? path_of_uri(gltf, uri) : NULL;
        if (beside)
            source_remember(beside);
        free(beside);
    }
}

void gltf_close(struct gltf *gltf)
{
    for (size_t i = 0; i < buffer_count(gltf); i++)
        buffer_free(&gltf->buffers[i]);
    free(gltf->buffers);
    json_decref(gltf->document);
}

const json_t *gltf_item(const json_t *document, const char *list, const json_t *index)
{
    return json_is_number(index) ? json_array_get(json_object_get(document, list), size_of(index))
                                 : NULL;
}

const json_t *gltf_scene(const json_t *document)
{
    return json_array_get(json_object_get(document, "scenes"), size_in(document, "scene"));
}

static void decode_base64(struct buffer *out, const char *text)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    unsigned bits = 0, count = 0;
    for (const char *digit; *text && (digit = strchr(digits, *text)); text++) {
        bits = bits << 6 | (unsigned)(digit - digits);
        count += 6;
        if (count >= 8) {
            count -= 8;
            buffer_add_char(out, (char)(bits >> count));
        }
    }
}

/* It follows the JSON chunk, whose size is the last but one number of the header. */
static bool read_binary_chunk(const char *path, struct buffer *out, struct error *error)
{
    uint32_t json_size = 0;
    if (!buffer_read_file(out, path, LARGEST_BUFFER, error))
        return false;
    if (out->size >= GLB_HEADER_SIZE)
        memcpy(&json_size, out->data + GLB_HEADER_SIZE - CHUNK_HEADER_SIZE, sizeof json_size);

    size_t start = GLB_HEADER_SIZE + (size_t)json_size + CHUNK_HEADER_SIZE;
    if (start > out->size)
        return fail(error, "its binary chunk is missing");
    out->size -= start;
    memmove(out->data, out->data + start, out->size);
    return true;
}

static bool load_buffer(struct gltf *gltf, size_t index, struct error *error)
{
    if (index >= buffer_count(gltf))
        return fail(error, "there is no buffer %zu", index);

    struct buffer *out = &gltf->buffers[index];
    const char *uri = uri_of(gltf, index);
    if (out->data)
        return true;
    if (!uri)
        return read_binary_chunk(gltf->path, out, error);
    if (is_data_uri(uri)) {
        decode_base64(out, strchr(uri, ',') ? strchr(uri, ',') + 1 : "");
        return true;
    }

    char *path = path_of_uri(gltf, uri);
    bool read = buffer_read_file(out, path, LARGEST_BUFFER, error);
    free(path);
    return read;
}

/* 0 for a type that instances cannot have. */
static size_t component_size(size_t type)
{
    return type == GLTF_FLOAT ? 4 : type == GLTF_SHORT ? 2 : type == GLTF_BYTE;
}

static float read_component(const uint8_t *bytes, size_t type, bool normalized)
{
    float real;
    int16_t integer = bytes[0] > INT8_MAX ? bytes[0] - (UINT8_MAX + 1) : bytes[0];
    if (type == GLTF_FLOAT) {
        memcpy(&real, bytes, sizeof real);
        return real;
    }
    if (type == GLTF_SHORT)
        memcpy(&integer, bytes, sizeof integer);
    float largest = type == GLTF_SHORT ? INT16_MAX : INT8_MAX;
    return normalized ? fmaxf((float)integer / largest, -1) : (float)integer;
}

bool gltf_read_floats(struct gltf *gltf, const json_t *accessor, size_t width,
                      struct buffer *floats, struct error *error)
{
    const json_t *view =
        gltf_item(gltf->document, "bufferViews", json_object_get(accessor, "bufferView"));
    const char *shape = json_string_value(json_object_get(accessor, "type"));
    size_t type = size_in(accessor, "componentType");
    size_t size = component_size(type);
    if (!size || !shape || strcmp(shape, width == 3 ? "VEC3" : "VEC4") != 0)
        return fail(error, "it must be an accessor of %zu floats, signed bytes or shorts", width);
    if (!view || json_object_get(accessor, "sparse") || json_object_get(view, "extensions"))
        return fail(error, "it is sparse or compressed; export the level without that");
    if (!load_buffer(gltf, size_in(view, "buffer"), error))
        return false;

    const struct buffer *bytes = &gltf->buffers[size_in(view, "buffer")];
    size_t count = size_in(accessor, "count");
    size_t start = size_in(view, "byteOffset") + size_in(accessor, "byteOffset");
    size_t stride = size_in(view, "byteStride") ? size_in(view, "byteStride") : width * size;
    if (count == 0 || stride < width * size || start + width * size > bytes->size ||
        count - 1 > (bytes->size - start - width * size) / stride)
        return fail_as(error, VERDICT_DAMAGED, "it does not lie within its buffer");

    bool normalized = json_is_true(json_object_get(accessor, "normalized"));
    floats->size = 0;
    for (size_t i = 0; i < count * width; i++) {
        const uint8_t *at = bytes->data + start + i / width * stride + i % width * size;
        buffer_add(floats, &(float){read_component(at, type, normalized)}, sizeof(float));
    }
    return true;
}
