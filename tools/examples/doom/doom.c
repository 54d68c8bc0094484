/* Chocolate Doom as a retick game. It keeps its own main loop: the linker sends its call of
 * G_BuildTiccmd() here, and that is where one frame ends and the next begins. */
#define RTK_NO_STDBOOL
#include "m_argv.h"
#include "rows.h"
#include <retick/game.h>

#include "fields.h"

void D_DoomMain(void), G_DoPlayDemo(void), *__real_Z_Malloc(int size, int tag, void *user);
extern int prndindex;

/* What the screen, sound, timer and network would have defined. Their functions do nothing(). */
boolean screenvisible, screensaver_mode, net_client_connected, drone;
int usegamma, usemouse, snd_musicdevice, snd_pitchshift, vanilla_keyboard_mapping;
pixel_t *I_VideoBuffer;
long nothing(void)
{
    return 0;
}

enum {
    CONTROLS,
    WORLD,
    PLAYER,
    OBJECT,
    SECTOR,
    LINE
};
static const rtk_channel channels[] = {
    {RTK_CHANNEL("controls", ticcmd_t, ticcmd_t_fields, 1), .flags = RTK_INPUT | RTK_HELD},
    {RTK_CHANNEL("world", struct world, world_fields, 1)},
    {RTK_CHANNEL("player", player_t, player_t_fields, 1)},
    {RTK_CHANNEL("object", struct object, object_fields, 1 << 16)},
    {RTK_CHANNEL("sector", sector_t, sector_t_fields, 1 << 16), .flags = RTK_HELD},
    {RTK_CHANNEL("line", struct line, line_fields, 1 << 16), .flags = RTK_HELD},
};
static rtk_host *host;

/* An object has no identity but its address, so it gets a number, behind its own members. */
void *__wrap_Z_Malloc(int size, int tag, void *user)
{
    static uint32_t last_id;
    mobj_t *made = __real_Z_Malloc(size == sizeof *made ? size + sizeof last_id : size, tag, user);
    if (size == sizeof *made)
        *(uint32_t *)(made + 1) = ++last_id;
    return made;
}

static void publish(void)
{
    host->publish(host, WORLD, &(struct world){prndindex, leveltime, gamemap, gamestate}, 1);
    host->publish(host, PLAYER, &players[0], 1);
    host->publish(host, SECTOR, sectors, numsectors);
    for (thinker_t *each = thinkercap.next; each != &thinkercap; each = each->next) {
        if (each->function.acp1 != (actionf_p1)P_MobjThinker)
            continue;
        const mobj_t *it = (mobj_t *)each;
        struct object row = {*it, *(uint32_t *)(it + 1), it->state - states, {it->x, it->y}};
        host->publish(host, OBJECT, &row, 1);
    }
    for (const line_t *it = lines; leveltime <= 1 && it < lines + numlines; it++) {
        struct line row = {{it->v1->x, it->v1->y, 0, it->v2->x, it->v2->y, 0}, !!it->backsector};
        host->publish(host, LINE, &row, 1);
    }
}

void __wrap_G_BuildTiccmd(ticcmd_t *command, int tic)
{
    advancedemo = precache = false; /* no title screen, and no pictures */
    if (tic == 0 && gameaction == ga_playdemo)
        G_DoPlayDemo();
    else if (tic == 0)
        G_InitNew(host->number(host, "skill") - 1, host->number(host, "episode"),
                  host->number(host, "map"));
    publish();
    host->yield(host);
    *command = *(const ticcmd_t *)host->input(host, CONTROLS, NULL);
    if (command->buttons & BT_SPECIAL)
        command->buttons &= ~BTS_SAVEGAME; /* it would write a file */
}

static void run(rtk_host *given)
{
    host = given;
    host->declare(host, TICRATE, channels, LINE + 1);
    char *iwad = (char *)host->text(host, "iwad"), *demo = (char *)host->text(host, "playdemo");
    char *rules = (char *)host->text(host, "rules");
    myargv = (char *[]){"doom", "-noautoload", "-iwad", iwad, rules, "-playdemo", demo};
    myargc = demo[0] ? 7 : 5;
    singletics = true;                 /* a tic each time round, whatever the time is */
    freopen("/dev/null", "w", stdout); /* its errors go to stderr */
    M_SetExeDir();
    D_DoomMain();
}

static const rtk_setting settings[] = {
    {"iwad", RTK_TEXT, "freedoom1.wad", "The game's data, which is looked for as Doom does.",
     "freedoom1.wad|freedoom2.wad|doom1.wad|doom.wad|doom2.wad|plutonia.wad|tnt.wad"},
    {"rules", RTK_TEXT, "usual", "An option of Doom's.", "usual|-respawn|-fast|-nomonsters"},
    {"skill", RTK_I32, "3", "5 is Nightmare.", .min = 1, .max = 5},
    {"episode", RTK_I32, "1", "The episode to start in.", .min = 1, .max = 4},
    {"map", RTK_I32, "1", "The map to start on.", .min = 1, .max = 32},
    {"playdemo", RTK_TEXT, "", "A demo for Doom itself to play.", .flags = RTK_LOCAL},
};

const rtk_game *retick_game(void)
{
    static const rtk_game game = {RTK_GAME("doom"), .run = run, .settings = settings,
                                  .setting_count = 6};
    return &game;
}
