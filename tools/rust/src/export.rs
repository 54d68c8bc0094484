//! A `Game` as an `rtk_game`. The host calls each callback with what `create` returned, and never
//! two at once; the `unsafe` blocks here rest on that.

use std::mem::size_of;
use std::os::raw::c_void;
use std::ptr;
use std::sync::atomic::{AtomicPtr, Ordering};

use crate::panics::caught;
use crate::sys::{self, Texts};
use crate::{Game, Host, Result};

pub struct State<G> {
    pub game: G,
    pub host: Host,
}

/// Runs a callback, and fails the session if that does.
unsafe fn call<G, T>(
    state: *mut c_void,
    callback: impl FnOnce(&mut G, &mut Host) -> Result<T>,
) -> Option<T> {
    let State { game, host } = unsafe { &mut *state.cast::<State<G>>() };
    caught(|| callback(game, host)).map_err(|message| host.fail(&message)).ok()
}

unsafe extern "C" fn create<G: Game>(raw: *mut sys::rtk_host) -> *mut c_void {
    let mut host = unsafe { Host::new(raw) };
    match caught(|| G::create(&mut host)) {
        Ok(game) => Box::into_raw(Box::new(State { game, host })).cast(),
        Err(message) => {
            host.fail(&message);
            ptr::null_mut()
        }
    }
}

unsafe extern "C" fn step<G: Game>(state: *mut c_void, _: *mut sys::rtk_host) {
    unsafe { call(state, G::step) };
}

unsafe extern "C" fn pilot<G: Game>(state: *mut c_void, _: *mut sys::rtk_host) {
    unsafe { call(state, G::pilot) };
}

unsafe extern "C" fn save<G: Game>(state: *mut c_void, buffer: *mut u8, capacity: usize) -> usize {
    let taken = unsafe { call(state, |game: &mut G, _| Ok(game.save())) };
    let snapshot = taken.flatten().unwrap_or_default();
    if !snapshot.is_empty() && snapshot.len() <= capacity {
        unsafe { buffer.copy_from_nonoverlapping(snapshot.as_ptr(), snapshot.len()) };
    }
    snapshot.len()
}

unsafe extern "C" fn load<G: Game>(state: *mut c_void, buffer: *const u8, size: usize) -> bool {
    let snapshot = unsafe { sys::bytes_at(buffer, size) };
    unsafe { call(state, |game: &mut G, _| Ok(game.load(snapshot))) }.unwrap_or(false)
}

unsafe extern "C" fn destroy<G: Game>(state: *mut c_void) {
    let State { game, host } = *unsafe { Box::from_raw(state.cast::<State<G>>()) };
    let dropped = caught(|| {
        drop(game);
        Ok(())
    });
    if let Err(message) = dropped {
        host.fail(&message);
    }
}

/// An `rtk_game`, with all that it points to.
pub struct Description {
    pub game: sys::rtk_game,
    _settings: Vec<sys::rtk_setting>,
    _texts: Texts,
}

impl Description {
    pub fn of<G: Game>() -> Box<Self> {
        let mut texts = Texts::default();
        let settings: Vec<_> = G::settings().iter().map(|it| it.to_c(&mut texts)).collect();
        let game = sys::rtk_game {
            abi: sys::RTK_ABI,
            game_size: size_of::<sys::rtk_game>() as u16,
            channel_size: size_of::<sys::rtk_channel>() as u16,
            field_size: size_of::<sys::rtk_field>() as u16,
            setting_size: size_of::<sys::rtk_setting>() as u16,
            name: texts.keep(G::NAME),
            summary: texts.keep_if_any(G::SUMMARY),
            settings: settings.as_ptr(),
            setting_count: settings.len().try_into().unwrap_or(u32::MAX),
            create: create::<G>,
            step: step::<G>,
            destroy: destroy::<G>,
            save: G::SNAPSHOTS.then_some(save::<G>),
            load: G::SNAPSHOTS.then_some(load::<G>),
            pilot: G::PILOT.then_some(pilot::<G>),
            run: None,
            flags: (u32::from(G::ONE_SESSION) * sys::RTK_ONE_SESSION)
                | (u32::from(G::VIRTUAL_CLOCK) * sys::RTK_VIRTUAL_CLOCK)
                | (u32::from(G::REWINDS) * sys::RTK_REWINDS),
        };
        Box::new(Description { game, _settings: settings, _texts: texts })
    }
}

/// For `export!`. It lives as long as the process. Null if `settings()` panics.
pub fn exported<G: Game>() -> *const sys::rtk_game {
    // Kept within reach, so that a leak checker does not report it.
    static KEPT: AtomicPtr<Description> = AtomicPtr::new(ptr::null_mut());

    caught(|| Ok(Box::leak(Description::of::<G>()))).map_or(ptr::null(), |description| {
        KEPT.store(description, Ordering::Relaxed);
        &description.game
    })
}
