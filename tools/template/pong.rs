//! pong.c in Rust: a paddle and a ball. Copy it, and make it yours.

use retick::math::{cosf, sinf, Random};
use retick::{Channel, Game, Host, Result, Role, Setting};

// In meters and seconds. The paddle guards the court's edge at y = 0.
const HALF_WIDTH: f32 = 5.0;
const LENGTH: f32 = 10.0;
const PADDLE_REACH: f32 = 1.0;
const PADDLE_SPEED: f32 = 8.0;
const WIDEST_SERVE: f32 = 0.8; // radians
pub const FRAME_RATE: f32 = 60.0;

retick::channel! {
    pub struct Controls = channel("controls").input().held() {
        /// -1 is left, 1 is right.
        pub r#move: f32 = range(-1.0, 1.0),
    }

    #[derive(Default)]
    pub struct Paddle = channel("paddle") {
        pub position: [f32; 2] = role(Role::Position).unit("m"),
        pub score: u32,
    }

    #[derive(Default)]
    pub struct Ball = channel("ball") {
        pub position: [f32; 2] = role(Role::Position).unit("m"),
        pub velocity: [f32; 2] = unit("m/s"),
    }
}

pub struct Pong {
    random: Random,
    speed: f32,
    pub paddle: Paddle,
    pub ball: Ball,
}

impl Pong {
    fn serve(&mut self) {
        let angle = self.random.between(-WIDEST_SERVE, WIDEST_SERVE);
        let velocity = [self.speed * sinf(angle), -self.speed * cosf(angle)];
        self.ball = Ball { position: [0.0, LENGTH], velocity };
    }

    fn publish(&self, host: &mut Host) {
        host.publish([&self.paddle]);
        host.publish([&self.ball]);
    }
}

impl Game for Pong {
    const NAME: &'static str = "pong";
    const SUMMARY: &'static str = "A paddle and a ball";
    const SNAPSHOTS: bool = true;

    fn settings() -> Vec<Setting> {
        vec![Setting::number("speed", 6.0).range(1.0, 30.0).help("Of the ball.")]
    }

    fn create(host: &mut Host) -> Result<Self> {
        let channels = [Controls::declaration(), Paddle::declaration(), Ball::declaration()];
        host.declare(FRAME_RATE.into(), &channels);
        let mut game = Pong {
            random: Random::seeded(host.seed(), 0),
            speed: host.number("speed") as f32,
            paddle: Paddle::default(),
            ball: Ball::default(),
        };
        game.serve();
        game.publish(host);
        Ok(game)
    }

    fn step(&mut self, host: &mut Host) -> Result<()> {
        let controls = &host.input::<Controls>()[0];
        let paddle = &mut self.paddle.position;
        let Ball { position: ball, velocity } = &mut self.ball;

        paddle[0] += controls.r#move * PADDLE_SPEED / FRAME_RATE;
        paddle[0] = paddle[0].clamp(-HALF_WIDTH, HALF_WIDTH);
        ball[0] += velocity[0] / FRAME_RATE;
        ball[1] += velocity[1] / FRAME_RATE;

        if ball[0].abs() > HALF_WIDTH {
            velocity[0] = velocity[0].copysign(-ball[0]);
        }
        if ball[1] > LENGTH {
            velocity[1] = -velocity[1].abs();
        }
        if ball[1] < 0.0 && (ball[0] - paddle[0]).abs() <= PADDLE_REACH {
            ball[1] = 0.0;
            velocity[1] = velocity[1].abs();
            self.paddle.score += 1;
        } else if ball[1] < 0.0 {
            self.serve();
        }
        self.publish(host);
        Ok(())
    }

    fn save(&self) -> Option<Vec<u8>> {
        let floats = [self.paddle.position, self.ball.position, self.ball.velocity].concat();
        let words = floats.into_iter().map(|float| float.to_bits().into());
        let words = words.chain([self.paddle.score.into(), self.random.state]);
        Some(words.flat_map(u64::to_le_bytes).collect())
    }

    fn load(&mut self, snapshot: &[u8]) -> bool {
        let words = snapshot.chunks_exact(8).flat_map(<[u8; 8]>::try_from).map(u64::from_le_bytes);
        if let [a, b, c, d, e, f, score, state] = words.collect::<Vec<_>>()[..] {
            let pair = |bits: [u64; 2]| bits.map(|bits| f32::from_bits(bits as u32));
            self.paddle = Paddle { position: pair([a, b]), score: score as u32 };
            self.ball = Ball { position: pair([c, d]), velocity: pair([e, f]) };
            self.random = Random { state };
            return true;
        }
        false
    }
}

retick::export!(Pong);
