#include "survey.h"

#include "channels.h"
#include "level/level.h"
#include "pilot/prediction.h"

#include <retick/random.h>
#include <stdlib.h>

enum {
    MAX_DUE = 32768,
    MAX_GONE = 4096,
    STICK_FRAMES = 8
};

/* The forecasts about one frame. */
typedef struct due {
    int count;
    forecast_row rows[MAX_DUE];
} due;

typedef struct ledger {
    survey sums;
    due frames[MAX_HORIZON];
    uint32_t gone[MAX_GONE]; /* a ring of the ids of the latest kills and exits */
    int gone_count;
    int scroll;
} ledger;

static const body_row *find_body(const test_host *host, uint32_t id)
{
    uint32_t count;
    const body_row *rows = test_host_rows(host, "body", &count);
    for (uint32_t i = 0; i < count; i++) {
        if (rows[i].id == id)
            return &rows[i];
    }
    return NULL;
}

/* A round is not fired once its source has gone. */
static bool is_gone(const ledger *book, uint32_t id)
{
    for (int i = 1; i <= book->gone_count && i <= MAX_GONE; i++) {
        uint32_t gone = book->gone[(book->gone_count - i) % MAX_GONE];
        if (gone == id || gone == id - id % ID_SPACING)
            return true;
    }
    return false;
}

static void note_events(ledger *book, const test_host *host)
{
    uint32_t count;
    const event_row *rows = test_host_rows(host, "kill", &count);
    for (uint32_t i = 0; i < count; i++)
        book->gone[book->gone_count++ % MAX_GONE] = rows[i].id;

    rows = test_host_rows(host, "pickup", &count);
    for (uint32_t i = 0; i < count; i++)
        book->gone[book->gone_count++ % MAX_GONE] = rows[i].id;
}

static bool is_always_certain(kind which)
{
    return which == KIND_LINK || which == KIND_SECONDARY_HEAD || which == KIND_PAIR ||
           which == KIND_MINION || which == KIND_EYE;
}

static void judge(ledger *book, const forecast_row *told, const body_row *subject)
{
    survey *sums = &book->sums;
    sums->forecasts++;
    if (!subject) {
        sums->lost += !is_gone(book, told->id);
        return;
    }

    sums->exact += told->exact;
    sums->wrong += told->exact && (told->position[0] != subject->position[0] ||
                                   told->position[1] != subject->position[1]);
    sums->needlessly_vague += !told->exact && is_always_certain(subject->kind);

    bool covered = true;
    for (int axis = 0; axis < 2; axis++) {
        covered &= told->box.min[axis] <= subject->hull.min[axis];
        covered &= told->box.max[axis] >= subject->hull.max[axis];
        sums->box_sides += told->box.max[axis] - told->box.min[axis];
    }
    sums->hulls++;
    sums->uncovered += !covered;
}

static void note_unforeseen(ledger *book, const test_host *host, const due *now)
{
    uint32_t count;
    const body_row *rows = test_host_rows(host, "body", &count);
    for (uint32_t i = 0; i < count; i++) {
        bool on_screen = rows[i].hull.max[1] > book->scroll &&
                         rows[i].hull.min[1] < book->scroll + SCREEN_HEIGHT;
        bool foreseen = false;
        for (int n = now->count - 1; n >= 0 && now->rows[n].ahead == 0; n--)
            foreseen |= now->rows[n].id == rows[i].id;
        book->sums.unforeseen += kinds[rows[i].kind].harm > 0 && on_screen && !foreseen;
    }
}

static void note_forecasts(ledger *book, const test_host *host)
{
    uint64_t frame = test_host_frame(host);
    uint32_t count;
    const forecast_row *rows = test_host_rows(host, "body_forecast", &count);
    for (uint32_t i = 0; i < count; i++) {
        due *then = &book->frames[(frame + rows[i].ahead) % MAX_HORIZON];
        then->rows[then->count++] = rows[i];
    }

    due *now = &book->frames[frame % MAX_HORIZON];
    if (count > 0)
        note_unforeseen(book, host, now);
    for (int i = 0; i < now->count; i++)
        judge(book, &now->rows[i], find_body(host, now->rows[i].id));
    now->count = 0;
}

static void note_ship(ledger *book, const test_host *host)
{
    survey *sums = &book->sums;
    const ship_row *player = test_host_rows(host, "ship", NULL);
    sums->frames++;
    sums->stage = player->stage;
    sums->had_rear_shot |= player->rear;
    sums->had_side_shot |= player->side;
    sums->frames_backing += player->stage == STAGE_ENTRY && player->scroll > book->scroll;
    book->scroll = player->scroll;

    uint32_t count;
    const decision_row *made = test_host_rows(host, "decision", &count);
    bool verified = count > 0 && made->verified;
    sums->verified += verified;
    sums->faults += count > 0 && made->fault != 0;

    const event_row *incidents = test_host_rows(host, "incident", &count);
    for (uint32_t i = 0; i < count; i++) {
        if (incidents[i].what == INCIDENT_DAMAGE) {
            sums->shields_lost += incidents[i].amount;
            sums->hit_while_verified += verified;
        }
    }
}

static void press_at_random(test_host *host, rtk_random *random)
{
    controls_row held;
    held.x = (int8_t)((int)rtk_random_below(random, 3) - 1);
    held.y = (int8_t)((int)rtk_random_below(random, 3) - 1);
    held.fire = rtk_random_below(random, 2);
    held.order = (uint8_t)rtk_random_below(random, 7);
    test_host_input(host, "controls", &held, 1);
}

survey survey_game(test_setup setup, bool random_input, int most_frames)
{
    ledger *book = calloc(1, sizeof *book);
    test_host *host = test_host_open(retick_game(), setup);
    rtk_random random = rtk_random_seed(setup.seed, 99);
    book->scroll = ((const ship_row *)test_host_rows(host, "ship", NULL))->scroll;

    for (int frame = 0; frame < most_frames; frame++) {
        if (random_input && frame % STICK_FRAMES == 0)
            press_at_random(host, &random);
        if (!test_host_step(host))
            break;
        note_ship(book, host);
        note_events(book, host);
        note_forecasts(book, host);
    }

    survey sums = book->sums;
    test_host_close(host);
    free(book);
    return sums;
}
