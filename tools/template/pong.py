#!/usr/bin/env python3
"""pong.c in Python: a paddle and a ball. Copy it, and make it yours.

It rounds with single() wherever pong.c has a float, so that a trace of one verifies against the
other. A game that is only in Python can use f64 and plain arithmetic.
"""

import json
import math
from dataclasses import asdict, dataclass
from typing import Annotated

from retick.game import About, Channel, Game, Host, Setting, f32, run, u32
from retick.game.exact import Random, cosf, sinf, single

# In meters and seconds. The paddle guards the court's edge at y = 0.
HALF_WIDTH = 5.0
LENGTH = 10.0
PADDLE_REACH = 1.0
PADDLE_SPEED = 8.0
WIDEST_SERVE = 0.8  # radians
FRAME_RATE = 60


@dataclass
class Controls:
    move: Annotated[f32, About(min=-1, max=1)]  # -1 is left, 1 is right


@dataclass
class Paddle:
    position: Annotated[list[f32], About(length=2, role="position", unit="m")]
    score: u32


@dataclass
class Ball:
    position: Annotated[list[f32], About(length=2, role="position", unit="m")]
    velocity: Annotated[list[f32], About(length=2, unit="m/s")]


CONTROLS = Channel("controls", Controls, input=True, held=True)
PADDLE = Channel("paddle", Paddle)
BALL = Channel("ball", Ball)
SPEED = Setting("speed", 6.0, "Of the ball.", min=1, max=30)


def moved(place: float, speed: float) -> float:
    return single(place + single(speed / FRAME_RATE))


class Pong(Game):
    name = "pong"
    summary = "A paddle and a ball"
    settings = (SPEED,)

    def __init__(self, host: Host) -> None:
        host.declare(FRAME_RATE, [CONTROLS, PADDLE, BALL])
        self.random = Random.seeded(host.seed)
        self.speed = single(host.setting(SPEED))
        self.paddle = Paddle([0, 0], 0)
        self.ball = self.serve()
        self.publish(host)

    def serve(self) -> Ball:
        angle = self.random.between(-WIDEST_SERVE, WIDEST_SERVE)
        velocity = [single(self.speed * sinf(angle)), single(-self.speed * cosf(angle))]
        return Ball([0, LENGTH], velocity)

    def publish(self, host: Host) -> None:
        host.publish(PADDLE, self.paddle)
        host.publish(BALL, self.ball)

    def step(self, host: Host) -> None:
        (controls,) = host.input(CONTROLS)
        paddle, ball, velocity = self.paddle.position, self.ball.position, self.ball.velocity

        paddle[0] = moved(paddle[0], single(controls.move * PADDLE_SPEED))
        paddle[0] = min(max(paddle[0], -HALF_WIDTH), HALF_WIDTH)
        ball[:] = map(moved, ball, velocity)

        if abs(ball[0]) > HALF_WIDTH:
            velocity[0] = math.copysign(velocity[0], -ball[0])
        if ball[1] > LENGTH:
            velocity[1] = -abs(velocity[1])
        if ball[1] < 0 and abs(single(ball[0] - paddle[0])) <= PADDLE_REACH:
            ball[1] = 0
            velocity[1] = abs(velocity[1])
            self.paddle.score += 1
        elif ball[1] < 0:
            self.ball = self.serve()
        self.publish(host)

    # Not pickle, which would run whatever code a trace from elsewhere held.
    def save(self) -> bytes:
        return json.dumps([self.random.state, asdict(self.paddle), asdict(self.ball)]).encode()

    def load(self, state: bytes) -> bool:
        self.random.state, paddle, ball = json.loads(state)
        self.paddle, self.ball = Paddle(**paddle), Ball(**ball)
        return True


if __name__ == "__main__":
    run(Pong)
