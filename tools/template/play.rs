//! play.c in Rust: a front end that owns the main loop, and records what is played.
//!
//! Each key on standard input plays a tenth of a second: a is left, d is right, and any other waits.

use std::io::{stdin, Read};

use pong::{Controls, Pong, FRAME_RATE};
use retick::embed::{Options, Session};

const FRAMES_A_KEY: u32 = FRAME_RATE as u32 / 10;

fn draw(Pong { paddle, ball, .. }: &Pong) {
    let [x, y] = ball.position;
    println!("paddle {:5.2}   ball {x:5.2}, {y:5.2}   score {}", paddle.position[0], paddle.score);
}

fn main() -> retick::Result<()> {
    let trace = std::env::args_os().nth(1).map(Into::into);
    let mut session = Session::<Pong>::open(&Options { trace, ..Options::default() })?;
    for key in stdin().lock().bytes() {
        let r#move = match key? {
            b'a' => -1.0,
            b'd' => 1.0,
            _ => 0.0,
        };
        session.input([&Controls { r#move }]);
        for _ in 0..FRAMES_A_KEY {
            session.step()?;
        }
        draw(session.game());
    }
    session.close()
}
