//! Write a game for retick in safe Rust. Build it as a `cdylib`, and it is a module like any other.
//!
//! ```
//! use retick::{Channel, Game, Host, Result};
//!
//! retick::channel! {
//!     struct Push = channel("push").input().held() {
//!         force: f32 = range(-1.0, 1.0),
//!     }
//!     struct Cart = channel("cart") {
//!         speed: f32 = unit("m/s"),
//!     }
//! }
//!
//! impl Game for Cart {
//!     const NAME: &'static str = "cart";
//!
//!     fn create(host: &mut Host) -> Result<Self> {
//!         host.declare(60.0, &[Push::declaration(), Cart::declaration()]);
//!         let cart = Cart { speed: 0.0 };
//!         host.publish([&cart]);
//!         Ok(cart)
//!     }
//!
//!     fn step(&mut self, host: &mut Host) -> Result<()> {
//!         self.speed += host.input::<Push>()[0].force / 60.0;
//!         host.publish([&*self]);
//!         Ok(())
//!     }
//! }
//!
//! retick::export!(Cart);
//! ```
#![deny(missing_docs, unsafe_op_in_unsafe_fn)]

mod channel;
#[cfg(feature = "embed")]
pub mod embed;
mod export;
mod game;
mod host;
mod macros;
#[cfg(feature = "math")]
pub mod math;
mod panics;
#[doc(hidden)]
pub mod sys;
mod value;

pub use channel::{Channel, Declaration, Field, Reader, Role, Writer};
#[doc(hidden)]
pub use export::exported;
pub use game::{Game, Result, Setting};
pub use host::Host;
pub use value::{Scalar, Text, Type, Value};
