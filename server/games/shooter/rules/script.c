#include "script.h"

static void begin_curve(script *place, arc *path, const instruction *curve, bool mirrored)
{
    int32_t sign = mirrored ? -1 : 1;
    place->frames = curve->count;
    path->step = curve->step;
    path->rate = sign * curve->angle;
    path->acceleration = sign * curve->bend;
}

static void repeat(script *place, const instruction *loop)
{
    if (place->repeats >= loop->count) {
        place->repeats = 0;
        return;
    }
    place->repeats++;
    place->next -= loop->back + 1;
}

static void execute(script *place, arc *path, const instruction *next, bool mirrored)
{
    place->next++;
    switch (next->operation) {
    case OPERATION_FACE:
        path->phase = mirrored ? mirrored_heading(next->angle) : next->angle;
        break;
    case OPERATION_CURVE:
        begin_curve(place, path, next, mirrored);
        break;
    case OPERATION_REPEAT:
        repeat(place, next);
        break;
    case OPERATION_END:
        place->next = TAPE_LENGTH;
        break;
    }
}

void script_advance(script *place, arc *path, const tape *tapes, bool mirrored)
{
    while (place->frames == 0 && place->next < TAPE_LENGTH)
        execute(place, path, &tapes[place->tape].instructions[place->next], mirrored);

    if (place->frames > 0) {
        place->frames--;
    } else {
        path->rate = 0;
        path->acceleration = 0;
    }
    *path = arc_advanced(*path);
}
