//! `retick/math.h` and `retick/random.h`: the same bits on every machine, and as in C.
//!
//! Rust's own `+`, `-`, `*`, `/` and `sqrt` are exact already. Its `sin`, `exp` and `powf` are not.

macro_rules! functions {
    ($($name:ident = $symbol:ident($($argument:ident),+): $float:ty;)+) => {
        #[link(name = "retick-math", kind = "static")]
        extern "C" {
            $(fn $symbol($($argument: $float),+) -> $float;)+
        }
        $(
            #[doc = concat!("`", stringify!($symbol), "`.")]
            pub fn $name($($argument: $float),+) -> $float {
                // SAFETY: it is a function of its arguments alone.
                unsafe { $symbol($($argument),+) }
            }
        )+
    };
}

functions! {
    sin = rtk_sin(angle): f64;
    cos = rtk_cos(angle): f64;
    tan = rtk_tan(angle): f64;
    asin = rtk_asin(x): f64;
    acos = rtk_acos(x): f64;
    atan2 = rtk_atan2(y, x): f64;
    exp = rtk_exp(x): f64;
    log = rtk_log(x): f64;
    pow = rtk_pow(base, exponent): f64;
    sinf = rtk_sinf(angle): f32;
    cosf = rtk_cosf(angle): f32;
    atan2f = rtk_atan2f(y, x): f32;
    wrap_anglef = rtk_wrap_anglef(angle): f32;
}

/// Seeded random numbers. Any state is a sound one, so copy it to save it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Random {
    /// All of it.
    pub state: u64,
}

// SAFETY, of each call: these touch only the state that they are lent.
extern "C" {
    fn rtk_random_seed(seed: u64, stream: u64) -> Random;
    fn rtk_random_bits(random: &mut Random) -> u64;
    fn rtk_random_below(random: &mut Random, bound: u32) -> u32;
    fn rtk_random_unit(random: &mut Random) -> f64;
    fn rtk_random_between(random: &mut Random, low: f32, high: f32) -> f32;
}

impl Random {
    /// Streams of one seed are unrelated.
    pub fn seeded(seed: u64, stream: u64) -> Self {
        unsafe { rtk_random_seed(seed, stream) }
    }

    /// 64 of them.
    pub fn bits(&mut self) -> u64 {
        unsafe { rtk_random_bits(self) }
    }

    /// From 0 to `bound - 1`.
    pub fn below(&mut self, bound: u32) -> u32 {
        unsafe { rtk_random_below(self, bound) }
    }

    /// At least 0, and below 1.
    pub fn unit(&mut self) -> f64 {
        unsafe { rtk_random_unit(self) }
    }

    /// Evenly.
    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        unsafe { rtk_random_between(self, low, high) }
    }
}
