#include "wire.h"

#include <sys/socket.h>

#define NO_TEXT UINT64_MAX

void wire_wake(_Atomic uint32_t *sleeps, enum sleeper reason, int doorbell)
{
    /* The sleeper sets its flag and then looks at the ring. One of us must see the other. */
    atomic_thread_fence(memory_order_seq_cst);
    uint32_t expected = reason;
    if (atomic_load_explicit(sleeps, memory_order_relaxed) == expected &&
        atomic_compare_exchange_strong(sleeps, &expected, AWAKE))
        send(doorbell, "", 1, MSG_NOSIGNAL | MSG_DONTWAIT);
}

static void wire_put_number(struct buffer *out, uint64_t number)
{
    buffer_add(out, &number, sizeof number);
}

void wire_put_real(struct buffer *out, double real)
{
    buffer_add(out, &real, sizeof real);
}

void wire_put_text(struct buffer *out, const char *text)
{
    wire_put_number(out, text ? strlen(text) : NO_TEXT);
    if (text)
        buffer_add_text(out, text);
}

static const uint8_t *take(struct payload *payload, uint64_t size)
{
    payload->overrun |= size > payload->left;
    if (payload->overrun)
        return NULL;

    payload->at += size;
    payload->left -= size;
    return payload->at - size;
}

uint64_t wire_get_number(struct payload *payload)
{
    uint64_t number = 0;
    const uint8_t *at = take(payload, sizeof number);
    if (at)
        memcpy(&number, at, sizeof number);
    return number;
}

double wire_get_real(struct payload *payload)
{
    double real;
    memcpy(&real, &(uint64_t){wire_get_number(payload)}, sizeof real);
    return real;
}

char *wire_get_text(struct payload *payload)
{
    uint64_t length = wire_get_number(payload);
    const uint8_t *at = length == NO_TEXT ? NULL : take(payload, length);
    return at ? copy_span((const char *)at, length) : NULL;
}

/* A count that is at most the limit. */
static uint32_t get_count(struct payload *payload, uint32_t limit)
{
    uint64_t count = wire_get_number(payload);
    payload->overrun |= count > limit;
    return payload->overrun ? 0 : (uint32_t)count;
}

void wire_put_description(struct buffer *out, const struct description *description)
{
    wire_put_text(out, description->name);
    wire_put_text(out, description->summary);
    wire_put_number(out, description->has_snapshots);
    wire_put_number(out, description->has_pilot);
    wire_put_number(out, description->has_loop);
    wire_put_number(out, description->flags);
    wire_put_number(out, description->setting_count);
    for (uint32_t i = 0; i < description->setting_count; i++) {
        const rtk_setting *setting = &description->settings[i];
        wire_put_text(out, setting->name);
        wire_put_text(out, setting->fallback);
        wire_put_text(out, setting->help);
        wire_put_text(out, setting->labels);
        wire_put_number(out, setting->type);
        wire_put_number(out, setting->flags);
        wire_put_real(out, setting->min);
        wire_put_real(out, setting->max);
    }
}

static const char *get_kept_text(struct payload *payload, struct texts *keeper)
{
    char *text = wire_get_text(payload);
    return *APPEND(keeper->items, keeper->count) = text;
}

bool wire_get_description(struct payload *payload, struct description *description,
                          struct error *error)
{
    struct texts *texts = &description->texts;
    description->name = get_kept_text(payload, texts);
    description->summary = get_kept_text(payload, texts);
    description->has_snapshots = wire_get_number(payload);
    description->has_pilot = wire_get_number(payload);
    description->has_loop = wire_get_number(payload);
    description->flags = (uint32_t)wire_get_number(payload);
    for (uint32_t left = get_count(payload, MAX_SETTINGS); left > 0; left--) {
        rtk_setting *setting = APPEND(description->settings, description->setting_count);
        setting->name = get_kept_text(payload, texts);
        setting->fallback = get_kept_text(payload, texts);
        setting->help = get_kept_text(payload, texts);
        setting->labels = get_kept_text(payload, texts);
        setting->type = (uint32_t)wire_get_number(payload);
        setting->flags = (uint32_t)wire_get_number(payload);
        setting->min = wire_get_real(payload);
        setting->max = wire_get_real(payload);
    }
    if (payload->overrun)
        return fail(error, "the worker's description of the game is garbled");
    return description_check(description, error);
}

const char *activity_place(uint32_t activity)
{
    static const char *const places[] = {
        [ACTIVITY_LOADING] = "while its module was loaded",
        [ACTIVITY_CREATE] = "in create()",
        [ACTIVITY_PILOT] = "in pilot()",
        [ACTIVITY_STEP] = "in step()",
        [ACTIVITY_SAVE] = "in save()",
        [ACTIVITY_LOAD] = "in load()",
        [ACTIVITY_DESTROY] = "in destroy()",
        [ACTIVITY_RUN] = "in run()",
    };
    return activity < COUNT_OF(places) && places[activity] ? places[activity] : "somewhere";
}
