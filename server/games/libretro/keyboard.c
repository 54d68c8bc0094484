#include "keyboard.h"

#include <string.h>

/* clang-format off */
#define KEY(name, code) {RTK_FIELD_AS(#name, keyboard_row, keys[RETROK_##code], RTK_BOOL)}

static const rtk_field fields[] = {
    KEY(a, a), KEY(b, b), KEY(c, c), KEY(d, d), KEY(e, e), KEY(f, f), KEY(g, g), KEY(h, h),
    KEY(i, i), KEY(j, j), KEY(k, k), KEY(l, l), KEY(m, m), KEY(n, n), KEY(o, o), KEY(p, p),
    KEY(q, q), KEY(r, r), KEY(s, s), KEY(t, t), KEY(u, u), KEY(v, v), KEY(w, w), KEY(x, x),
    KEY(y, y), KEY(z, z), KEY(digit0, 0), KEY(digit1, 1), KEY(digit2, 2), KEY(digit3, 3),
    KEY(digit4, 4), KEY(digit5, 5), KEY(digit6, 6), KEY(digit7, 7), KEY(digit8, 8), KEY(digit9, 9),
    KEY(space, SPACE), KEY(enter, RETURN), KEY(escape, ESCAPE), KEY(backspace, BACKSPACE),
    KEY(tab, TAB), KEY(quote, QUOTE), KEY(comma, COMMA), KEY(minus, MINUS), KEY(period, PERIOD),
    KEY(slash, SLASH), KEY(semicolon, SEMICOLON), KEY(equals, EQUALS),
    KEY(left_bracket, LEFTBRACKET), KEY(backslash, BACKSLASH), KEY(right_bracket, RIGHTBRACKET),
    KEY(backquote, BACKQUOTE), KEY(up, UP), KEY(down, DOWN), KEY(left, LEFT), KEY(right, RIGHT),
    KEY(insert, INSERT), KEY(delete, DELETE), KEY(home, HOME), KEY(end, END), KEY(page_up, PAGEUP),
    KEY(page_down, PAGEDOWN), KEY(left_shift, LSHIFT), KEY(right_shift, RSHIFT),
    KEY(left_ctrl, LCTRL), KEY(right_ctrl, RCTRL), KEY(left_alt, LALT), KEY(right_alt, RALT),
    KEY(left_meta, LMETA), KEY(right_meta, RMETA), KEY(caps_lock, CAPSLOCK), KEY(num_lock, NUMLOCK),
    KEY(scroll_lock, SCROLLOCK), KEY(pause, PAUSE), KEY(print, PRINT), KEY(help, HELP),
    KEY(undo, UNDO), KEY(f1, F1), KEY(f2, F2), KEY(f3, F3), KEY(f4, F4), KEY(f5, F5), KEY(f6, F6),
    KEY(f7, F7), KEY(f8, F8), KEY(f9, F9), KEY(f10, F10), KEY(f11, F11), KEY(f12, F12),
    KEY(kp0, KP0), KEY(kp1, KP1), KEY(kp2, KP2), KEY(kp3, KP3), KEY(kp4, KP4), KEY(kp5, KP5),
    KEY(kp6, KP6), KEY(kp7, KP7), KEY(kp8, KP8), KEY(kp9, KP9), KEY(kp_period, KP_PERIOD),
    KEY(kp_divide, KP_DIVIDE), KEY(kp_multiply, KP_MULTIPLY), KEY(kp_minus, KP_MINUS),
    KEY(kp_plus, KP_PLUS), KEY(kp_enter, KP_ENTER),
};
/* clang-format on */

rtk_channel keyboard_channel(void)
{
    return (rtk_channel){RTK_CHANNEL("keyboard", keyboard_row, fields, 1),
                         .flags = RTK_INPUT | RTK_HELD};
}

static uint16_t modifiers_of(const bool *keys)
{
    return (keys[RETROK_LSHIFT] || keys[RETROK_RSHIFT] ? RETROKMOD_SHIFT : 0) |
           (keys[RETROK_LCTRL] || keys[RETROK_RCTRL] ? RETROKMOD_CTRL : 0) |
           (keys[RETROK_LALT] || keys[RETROK_RALT] ? RETROKMOD_ALT : 0) |
           (keys[RETROK_LMETA] || keys[RETROK_RMETA] ? RETROKMOD_META : 0);
}

/* On a US keyboard. The codes of the keys that type are ASCII. */
static uint32_t character_of(unsigned key, uint16_t modifiers)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyz1234567890-=[]\\;',./`";
    static const char shifted[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZ!@#$%^&*()_+{}|:\"<>?~";
    if (key > RETROK_DELETE || key == RETROK_PAUSE)
        return 0;
    const char *place = modifiers & RETROKMOD_SHIFT ? strchr(plain, (int)key) : NULL;
    return place ? (uint32_t)shifted[place - plain] : key;
}

/* From the highest code down, so that shift is down before a letter of the same frame. */
void keyboard_tell(retro_keyboard_event_t tell, const keyboard_row *before, const keyboard_row *now)
{
    uint16_t modifiers = modifiers_of(now->keys);
    for (unsigned key = RETROK_LAST - 1; key > 0; key--) {
        if (now->keys[key] != before->keys[key])
            tell(now->keys[key], key, now->keys[key] ? character_of(key, modifiers) : 0, modifiers);
    }
}
