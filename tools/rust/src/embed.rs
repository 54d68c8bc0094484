//! Runs a game in this process and records it, for a program that owns its main loop.
//! `retick/embed.h` tells what becomes of the trace when that program dies.

use std::ffi::CString;
use std::marker::PhantomData;
use std::mem::{replace, size_of};
use std::os::raw::c_void;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::ptr;

use crate::export::{Description, State};
use crate::sys::{self, rtk_error, Texts};
use crate::{Channel, Game, Result};

#[link(name = "retick")]
extern "C" {
    fn rtk_session_open(
        game: &sys::rtk_game,
        options: &sys::rtk_session_options,
        error: &mut rtk_error,
    ) -> *mut c_void;
    fn rtk_session_input(session: *mut c_void, channel: u32, rows: *const u8, count: u32) -> bool;
    fn rtk_session_step(session: *mut c_void, error: &mut rtk_error) -> bool;
    fn rtk_session_running(session: *const c_void) -> bool;
    fn rtk_session_frame(session: *const c_void) -> u64;
    fn rtk_session_game(session: *const c_void) -> *const c_void;
    fn rtk_session_rows(session: *mut c_void, channel: u32, count: &mut u32) -> *const u8;
    fn rtk_session_digest(session: *const c_void) -> u64;
    fn rtk_session_channel_digest(session: *const c_void, channel: u32) -> u64;
    fn rtk_session_close(session: *mut c_void, error: &mut rtk_error) -> bool;
}

/// How to play and record.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The file to record to, if any.
    pub trace: Option<PathBuf>,
    /// The game's.
    pub seed: u64,
    /// Each as `name=value`.
    pub settings: Vec<String>,
    /// Replace a file that is already there.
    pub replace: bool,
    /// Store digests in place of outputs.
    pub lean: bool,
    /// Frames between snapshots; 0 for none.
    pub keyframes: u64,
    /// In a lean trace, the most frames that a digest covers; 0 for 256.
    pub digests: u64,
}

fn checked(call: impl FnOnce(&mut rtk_error) -> bool) -> Result<()> {
    let mut error = rtk_error { message: [0; 1024] };
    if call(&mut error) {
        return Ok(());
    }
    // SAFETY: libretick ends its message with a NUL.
    Err(unsafe { sys::rust_text(error.message.as_ptr()) }.into())
}

/// A game that is being played. Dropping it completes the trace; `close` also tells how that went.
pub struct Session<G: Game> {
    /// Open until it is closed or dropped. Each `unsafe` block below rests on that.
    raw: *mut c_void,
    _description: Box<Description>,
    game: PhantomData<G>,
}

impl<G: Game> Session<G> {
    /// Creates the game, which makes frame 0.
    pub fn open(options: &Options) -> Result<Self> {
        let path = options.trace.as_ref().map(|it| CString::new(it.as_os_str().as_bytes()));
        let trace = path.transpose()?;
        let mut texts = Texts::default();
        let settings = options.settings.iter().map(|setting| texts.keep(setting));
        let settings: Vec<_> = settings.chain([ptr::null()]).collect();
        let options = sys::rtk_session_options {
            size: size_of::<sys::rtk_session_options>() as u32,
            trace: trace.as_ref().map_or(ptr::null(), |path| path.as_ptr()),
            seed: options.seed,
            settings: settings.as_ptr(),
            replace: options.replace,
            lean: options.lean,
            keyframes: options.keyframes,
            digests: options.digests,
        };

        let description = Description::of::<G>();
        let mut raw = ptr::null_mut();
        checked(|error| {
            raw = unsafe { rtk_session_open(&description.game, &options, error) };
            !raw.is_null()
        })?;
        Ok(Session { raw, _description: description, game: PhantomData })
    }

    /// Gives rows of an input for the next frame. If they are refused, the next `step` says why.
    pub fn input<'a, C: Channel>(&mut self, rows: impl IntoIterator<Item = &'a C>) -> bool {
        let (index, channel) = self.state().host.channel::<C>();
        let mut bytes = Vec::new();
        let count = channel.write(rows, &mut bytes);
        unsafe { rtk_session_input(self.raw, index, bytes.as_ptr(), count) }
    }

    /// Runs a frame. While the game is `running`, it can go on after an error.
    pub fn step(&mut self) -> Result<()> {
        checked(|error| unsafe { rtk_session_step(self.raw, error) })
    }

    /// False once the game has finished or failed.
    pub fn running(&self) -> bool {
        unsafe { rtk_session_running(self.raw) }
    }

    /// The latest.
    pub fn frame(&self) -> u64 {
        unsafe { rtk_session_frame(self.raw) }
    }

    /// To draw it.
    pub fn game(&self) -> &G {
        &self.state().game
    }

    /// A channel's rows in this frame.
    pub fn rows<C: Channel>(&self) -> Vec<C> {
        let (index, channel) = self.state().host.channel::<C>();
        let mut count = 0;
        unsafe { channel.read(rtk_session_rows(self.raw, index, &mut count), count) }
    }

    /// Of this frame's inputs and outputs, for peers to compare.
    pub fn digest(&self) -> u64 {
        unsafe { rtk_session_digest(self.raw) }
    }

    /// The same, of one channel.
    pub fn channel_digest<C: Channel>(&self) -> u64 {
        unsafe { rtk_session_channel_digest(self.raw, self.state().host.channel::<C>().0) }
    }

    /// Completes the trace, and drops the game.
    pub fn close(mut self) -> Result<()> {
        self.end()
    }

    fn end(&mut self) -> Result<()> {
        let raw = replace(&mut self.raw, ptr::null_mut());
        checked(|error| unsafe { rtk_session_close(raw, error) })
    }

    fn state(&self) -> &State<G> {
        unsafe { &*rtk_session_game(self.raw).cast() }
    }
}

impl<G: Game> Drop for Session<G> {
    fn drop(&mut self) {
        let _ = self.end();
    }
}
