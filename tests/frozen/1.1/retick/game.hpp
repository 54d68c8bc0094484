/* game.h for C++17, which has no designated initializers. Tables are built by chaining:
 *
 *     constexpr rtk_field ball_fields[] = {
 *         RTK_MEMBER(ball, position).role(RTK_POSITION).unit("m"),
 *     };
 *     constexpr rtk_channel channels[] = {rtk::channel<ball>("ball", ball_fields, 1)};
 *     constexpr rtk_game game = rtk::game<Pong>("pong").summary("A paddle and a ball");
 */
#ifndef RETICK_GAME_HPP
#define RETICK_GAME_HPP

#include "game.h"

#include <array>
#include <exception>
#include <type_traits>
#include <utility>

/* A field, whose type is taken from the member: a number, bool, enum or rtk_bytes, an array or
 * std::array of numbers, or an array of char for a text. */
#define RTK_MEMBER(row, member) RTK_MEMBER_OF(row, member, ::rtk::type_of<decltype(row::member)>())

/* One whose type is given, as for a vector class of floats. */
#define RTK_MEMBER_OF(row, member, type) \
    ::rtk::field(#member, type, offsetof(row, member), sizeof(row::member))

namespace rtk
{
namespace detail
{

template <class T> struct element {
    using type = T;
};
template <class T, size_t N> struct element<T[N]> : element<T> {
};
template <class T, size_t N> struct element<std::array<T, N>> : element<T> {
};

template <class Game, class = void> constexpr bool has_save = false;
template <class Game> constexpr bool has_save<Game, std::void_t<decltype(&Game::save)>> = true;

template <class Game, class = void> constexpr bool has_pilot = false;
template <class Game> constexpr bool has_pilot<Game, std::void_t<decltype(&Game::pilot)>> = true;

template <class Game, class = void> constexpr bool has_run = false;
template <class Game>
constexpr bool has_run<Game, std::void_t<decltype(Game::run(std::declval<rtk_host *>()))>> =
    !std::is_constructible_v<Game, rtk_host *>;

/* An exception must not unwind through the host, which is C. */
template <class Action> void guard([[maybe_unused]] rtk_host *host, Action action) noexcept
{
#if defined(__cpp_exceptions)
    try {
        action();
    } catch (const std::exception &exception) {
        host->fail(host, exception.what());
    } catch (...) {
        host->fail(host, "the game threw an exception");
    }
#else
    action();
#endif
}

} // namespace detail

template <class Member> constexpr rtk_type type_of()
{
    using T = std::remove_cv_t<typename detail::element<Member>::type>;
    if constexpr (std::is_enum_v<T>) {
        return type_of<std::underlying_type_t<T>>();
    } else if constexpr (std::is_same_v<T, rtk_bytes>) {
        return RTK_BYTES;
    } else if constexpr (std::is_same_v<T, char>) {
        static_assert(!std::is_same_v<Member, char>,
                      "the sign of char varies: use int8_t or uint8_t");
        return RTK_TEXT;
    } else if constexpr (std::is_same_v<T, bool>) {
        return RTK_BOOL;
    } else if constexpr (std::is_same_v<T, float> || std::is_same_v<T, double>) {
        return std::is_same_v<T, float> ? RTK_F32 : RTK_F64;
    } else {
        static_assert(std::is_integral_v<T> && sizeof(T) <= 8, "give its type with RTK_MEMBER_OF");
        constexpr rtk_type types[][2] = {
            {RTK_U8, RTK_I8}, {RTK_U16, RTK_I16}, {RTK_U32, RTK_I32}, {RTK_U64, RTK_I64}};
        return types[(sizeof(T) >= 2) + (sizeof(T) >= 4) + (sizeof(T) >= 8)][std::is_signed_v<T>];
    }
}

/* Each of the four builders turns into the struct of game.h that has its name. */
template <class Struct> class builder
{
  public:
    constexpr operator Struct() const
    {
        return value;
    }

  protected:
    Struct value{};
};

class field : public builder<rtk_field>
{
  public:
    constexpr field(const char *name, rtk_type type, uint32_t offset, uint32_t size)
    {
        value.name = name;
        value.type = type;
        value.offset = offset;
        value.size = size;
    }

    constexpr field role(rtk_role given)
    {
        value.role = given;
        return *this;
    }

    constexpr field unit(const char *given)
    {
        value.unit = given;
        return *this;
    }

    constexpr field labels(const char *given)
    {
        value.labels = given;
        return *this;
    }

    constexpr field range(double min, double max)
    {
        value.min = min;
        value.max = max;
        return *this;
    }

    constexpr field scale(double given)
    {
        value.scale = given;
        return *this;
    }

    constexpr field keys(const char *given)
    {
        value.keys = given;
        return *this;
    }

    constexpr field weights(const char *given)
    {
        value.weights = given;
        return *this;
    }
};

template <class Row> class channel : public builder<rtk_channel>
{
    static_assert(std::is_standard_layout_v<Row>, "a row's fields are found by their offsets");

  public:
    template <size_t N>
    constexpr channel(const char *name, const rtk_field (&fields)[N], uint32_t max_rows)
    {
        value.name = name;
        value.fields = fields;
        value.field_count = N;
        value.row_size = sizeof(Row);
        value.max_rows = max_rows;
    }

    constexpr channel input()
    {
        value.flags |= RTK_INPUT;
        return *this;
    }

    constexpr channel held()
    {
        value.flags |= RTK_HELD;
        return *this;
    }

    constexpr channel forecasts(const char *subject)
    {
        value.forecasts = subject;
        return *this;
    }
};

class setting : public builder<rtk_setting>
{
  public:
    constexpr setting(const char *name, rtk_type type, const char *fallback = nullptr)
    {
        value.name = name;
        value.type = type;
        value.fallback = fallback;
    }

    constexpr setting help(const char *given)
    {
        value.help = given;
        return *this;
    }

    constexpr setting labels(const char *given)
    {
        value.labels = given;
        return *this;
    }

    constexpr setting range(double min, double max)
    {
        value.min = min;
        value.max = max;
        return *this;
    }

    constexpr setting local()
    {
        value.flags |= RTK_LOCAL;
        return *this;
    }

    constexpr setting pinned()
    {
        value.flags |= RTK_PINNED;
        return *this;
    }
};

/* Makes the callbacks from a class that has
 *
 *     explicit Game(rtk_host *host);
 *     void step(rtk_host *host);
 *
 * and may have these, of which the first two must not throw:
 *
 *     size_t save(void *buffer, size_t capacity);
 *     bool load(const void *buffer, size_t size);
 *     void pilot(rtk_host *host);
 *
 * A game with a main loop of its own has only
 *
 *     static void run(rtk_host *host);
 *
 * and perhaps a static pilot(). An exception from any but save() and load() fails the session,
 * with its message. */
template <class Game> class game : public builder<rtk_game>
{
  public:
    constexpr explicit game(const char *name)
    {
        value.abi = RTK_ABI;
        value.game_size = sizeof(rtk_game);
        value.channel_size = sizeof(rtk_channel);
        value.field_size = sizeof(rtk_field);
        value.setting_size = sizeof(rtk_setting);
        value.name = name;

        if constexpr (detail::has_run<Game>) {
            value.run = run;
        } else {
            value.create = create;
            value.step = step;
            value.destroy = destroy;
        }
        if constexpr (detail::has_save<Game>) {
            value.save = save;
            value.load = load;
        }
        if constexpr (detail::has_pilot<Game>)
            value.pilot = pilot;
    }

    constexpr game summary(const char *given)
    {
        value.summary = given;
        return *this;
    }

    /* Of enum rtk_game_flags. */
    constexpr game flags(uint32_t given)
    {
        value.flags |= given;
        return *this;
    }

    template <size_t N> constexpr game settings(const rtk_setting (&table)[N])
    {
        value.settings = table;
        value.setting_count = N;
        return *this;
    }

  private:
    static void run(rtk_host *host) noexcept
    {
        detail::guard(host, [&] { Game::run(host); });
    }

    static void *create(rtk_host *host) noexcept
    {
        Game *made = nullptr;
        detail::guard(host, [&] { made = new Game(host); });
        return made;
    }

    static void step(void *state, rtk_host *host) noexcept
    {
        detail::guard(host, [&] { static_cast<Game *>(state)->step(host); });
    }

    static void destroy(void *state) noexcept
    {
        delete static_cast<Game *>(state);
    }

    static size_t save(void *state, void *buffer, size_t capacity) noexcept
    {
        return static_cast<Game *>(state)->save(buffer, capacity);
    }

    static bool load(void *state, const void *buffer, size_t size) noexcept
    {
        return static_cast<Game *>(state)->load(buffer, size);
    }

    static void pilot([[maybe_unused]] void *state, rtk_host *host) noexcept
    {
        if constexpr (detail::has_run<Game>)
            detail::guard(host, [&] { Game::pilot(host); });
        else
            detail::guard(host, [&] { static_cast<Game *>(state)->pilot(host); });
    }
};

} // namespace rtk

#endif
