/* pong.c in C++17. It is the same game to the bit, so each verifies the other's traces. */
#include <retick/game.hpp>
#include <retick/math.h>
#include <retick/random.h>

#include <cmath>
#include <cstring>

#include "pong.h"

namespace
{

constexpr rtk_field controls_fields[] = {
    RTK_MEMBER(controls_row, move).range(-1, 1),
};
constexpr rtk_field paddle_fields[] = {
    RTK_MEMBER(paddle_row, position).role(RTK_POSITION).unit("m"),
    RTK_MEMBER(paddle_row, score),
};
constexpr rtk_field ball_fields[] = {
    RTK_MEMBER(ball_row, position).role(RTK_POSITION).unit("m"),
    RTK_MEMBER(ball_row, velocity).unit("m/s"),
};
constexpr rtk_channel channels[CHANNELS] = {
    rtk::channel<controls_row>("controls", controls_fields, 1).input().held(),
    rtk::channel<paddle_row>("paddle", paddle_fields, 1),
    rtk::channel<ball_row>("ball", ball_fields, 1),
};
constexpr rtk_setting settings[] = {
    rtk::setting("speed", RTK_F64, "6").range(1, 30).help("Of the ball."),
};

/* It has no pointers, so a copy of it is a snapshot. */
class Pong
{
  public:
    explicit Pong(rtk_host *host)
        : random(rtk_random_seed(host->seed, 0)),
          speed(static_cast<float>(host->number(host, "speed")))
    {
        host->declare(host, FRAME_RATE, channels, CHANNELS);
        serve();
        publish(host);
    }

    void step(rtk_host *host)
    {
        auto controls = static_cast<const controls_row *>(host->input(host, CONTROLS, nullptr));
        float &guard = paddle.position[0];
        guard =
            rtk_clampf(guard + controls->move * PADDLE_SPEED / FRAME_RATE, -HALF_WIDTH, HALF_WIDTH);

        auto &[x, y] = ball.position;
        auto &[across, along] = ball.velocity;
        x += across / FRAME_RATE;
        y += along / FRAME_RATE;

        if (std::abs(x) > HALF_WIDTH)
            across = std::copysign(across, -x);
        if (y > LENGTH)
            along = -std::abs(along);
        if (y < 0 && std::abs(x - guard) <= PADDLE_REACH) {
            y = 0;
            along = std::abs(along);
            paddle.score++;
        } else if (y < 0) {
            serve();
        }
        publish(host);
    }

    size_t save(void *buffer, size_t capacity) const
    {
        if (capacity >= sizeof *this)
            std::memcpy(buffer, this, sizeof *this);
        return sizeof *this;
    }

    bool load(const void *buffer, size_t size)
    {
        if (size == sizeof *this)
            std::memcpy(this, buffer, size);
        return size == sizeof *this;
    }

  private:
    void serve()
    {
        float angle = rtk_random_between(&random, -WIDEST_SERVE, WIDEST_SERVE);
        ball = {{0, LENGTH}, {speed * rtk_sinf(angle), -speed * rtk_cosf(angle)}};
    }

    void publish(rtk_host *host) const
    {
        host->publish(host, PADDLE, &paddle, 1);
        host->publish(host, BALL, &ball, 1);
    }

    rtk_random random;
    float speed;
    paddle_row paddle{};
    ball_row ball{};
};

constexpr rtk_game pong = rtk::game<Pong>("pong").summary("A paddle and a ball").settings(settings);

} // namespace

const rtk_game *retick_game()
{
    return &pong;
}
