//! What a game is, and its settings.

use crate::sys::{self, Texts};
use crate::{Host, Type};

/// An error fails the session with its message, as a panic does.
pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// A game owns its state and its rules. It takes its seed, settings and inputs from the host, and
/// from nowhere else.
pub trait Game: Sized + 'static {
    /// What its traces call it.
    const NAME: &'static str;
    /// A line about it.
    const SUMMARY: &'static str = "";
    /// Whether it has [`save`](Game::save) and [`load`](Game::load).
    const SNAPSHOTS: bool = false;
    /// Whether it has a [`pilot`](Game::pilot).
    const PILOT: bool = false;
    /// `load` also works on a game that has run on.
    const REWINDS: bool = false;
    /// It lives in statics, so a process can run it only once.
    const ONE_SESSION: bool = false;
    /// Clocks follow the frame count, and the system's entropy comes from the seed.
    const VIRTUAL_CLOCK: bool = false;

    /// Its options, which users give as `--set name=value`.
    fn settings() -> Vec<Setting> {
        Vec::new()
    }

    /// Declares the channels, and publishes frame 0.
    fn create(host: &mut Host) -> Result<Self>;

    /// Reads the inputs, advances by a frame, and publishes it.
    fn step(&mut self, host: &mut Host) -> Result<()>;

    /// Proposes inputs by publishing them. It must change nothing that `step` reads.
    fn pilot(&mut self, _host: &mut Host) -> Result<()> {
        Err("PILOT is set, but there is no pilot()".into())
    }

    /// The whole state, or `None` for no snapshot here.
    fn save(&self) -> Option<Vec<u8>> {
        None
    }

    /// On a new game of the same seed and settings. After false, the host replays from frame 0.
    fn load(&mut self, _snapshot: &[u8]) -> bool {
        false
    }
}

/// An option of a game, which the host checks.
#[derive(Clone, Debug, Default)]
pub struct Setting {
    name: &'static str,
    kind: u32,
    default: String,
    help: &'static str,
    choices: String,
    range: (f64, f64),
    flags: u32,
}

impl Setting {
    fn new(name: &'static str, kind: u32, default: impl ToString) -> Self {
        Setting { name, kind, default: default.to_string(), ..Setting::default() }
    }

    /// For [`Host::flag`].
    pub fn flag(name: &'static str, default: bool) -> Self {
        Setting::new(name, Type::Bool as u32, default)
    }

    /// For [`Host::integer`].
    pub fn integer(name: &'static str, default: i32) -> Self {
        Setting::new(name, Type::I32 as u32, default)
    }

    /// For [`Host::number`].
    pub fn number(name: &'static str, default: f64) -> Self {
        Setting::new(name, Type::F64 as u32, default)
    }

    /// For [`Host::text`].
    pub fn text(name: &'static str, default: &str) -> Self {
        Setting::new(name, sys::RTK_TEXT, default)
    }

    /// For [`Host::file`].
    pub fn file(name: &'static str) -> Self {
        Setting::new(name, sys::RTK_FILE, "")
    }

    /// A sentence for users.
    pub fn help(self, help: &'static str) -> Self {
        Setting { help, ..self }
    }

    /// The legal values of a number.
    pub fn range(self, min: f64, max: f64) -> Self {
        Setting { range: (min, max), ..self }
    }

    /// The legal values of a text.
    pub fn choices(self, choices: &[&str]) -> Self {
        Setting { choices: choices.join("|"), ..self }
    }

    /// It is about this machine, and is never recorded.
    pub fn local(self) -> Self {
        Setting { flags: self.flags | sys::RTK_LOCAL, ..self }
    }

    /// A replay uses the recorded value, even if that was the default.
    pub fn pinned(self) -> Self {
        Setting { flags: self.flags | sys::RTK_PINNED, ..self }
    }

    pub(crate) fn to_c(&self, texts: &mut Texts) -> sys::rtk_setting {
        sys::rtk_setting {
            name: texts.keep(self.name),
            r#type: self.kind,
            fallback: texts.keep_if_any(&self.default),
            help: texts.keep_if_any(self.help),
            labels: texts.keep_if_any(&self.choices),
            min: self.range.0,
            max: self.range.1,
            flags: self.flags,
        }
    }
}
