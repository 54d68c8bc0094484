//! The services of retick.

use std::any::type_name;

use crate::sys::{self, c_text, Texts};
use crate::{Channel, Declaration};

/// A game is lent this in each of its callbacks.
pub struct Host {
    /// Valid from `create` until the game is dropped. Each `unsafe` block below rests on that.
    raw: *mut sys::rtk_host,
    channels: Vec<Declaration>,
    rows: Vec<u8>,
}

impl Host {
    /// # Safety
    /// The pointer must be the one that `create()` was given, and outlive the result.
    pub(crate) unsafe fn new(raw: *mut sys::rtk_host) -> Self {
        Host { raw, channels: Vec::new(), rows: Vec::new() }
    }

    /// The only source of chance that a game may have.
    pub fn seed(&self) -> u64 {
        unsafe { (*self.raw).seed }
    }

    /// That is being made.
    pub fn frame(&self) -> u64 {
        unsafe { (*self.raw).frame }
    }

    /// A setting's value. To ask for one that the game does not have fails it.
    pub fn number(&self, setting: &str) -> f64 {
        unsafe { ((*self.raw).number)(self.raw, c_text(setting).as_ptr()) }
    }

    /// A setting's value.
    pub fn integer(&self, setting: &str) -> i32 {
        self.number(setting) as i32
    }

    /// A setting's value.
    pub fn flag(&self, setting: &str) -> bool {
        self.number(setting) != 0.0
    }

    /// A setting's value.
    pub fn text(&self, setting: &str) -> String {
        unsafe { sys::rust_text(((*self.raw).text)(self.raw, c_text(setting).as_ptr())) }
    }

    /// The content of a setting's file, if the user named one.
    pub fn file(&self, setting: &str) -> Option<&[u8]> {
        let mut size = 0;
        let data = unsafe { ((*self.raw).file)(self.raw, c_text(setting).as_ptr(), &mut size) };
        (!data.is_null()).then(|| unsafe { sys::bytes_at(data, size) })
    }

    /// Once, in `create`, before anything is published. Declare causes before their effects.
    pub fn declare(&mut self, frames_per_second: f64, channels: &[Declaration]) {
        assert!(self.channels.is_empty(), "declare() must be called once");
        let mut texts = Texts::default();
        let (table, _fields): (Vec<_>, Vec<_>) =
            channels.iter().map(|channel| channel.to_c(&mut texts)).unzip();

        let count = table.len().try_into().unwrap_or(u32::MAX);
        unsafe { ((*self.raw).declare)(self.raw, frames_per_second, table.as_ptr(), count) };
        self.channels = channels.to_vec();
    }

    /// In `create`: names something outside the module that the game rests on, for its build id.
    pub fn depends(&mut self, name: &str, version: &str) {
        unsafe { ((*self.raw).depends)(self.raw, c_text(name).as_ptr(), c_text(version).as_ptr()) }
    }

    /// In `step`: this frame's rows of an input. A held input of one row always has that row.
    #[track_caller]
    pub fn input<C: Channel>(&self) -> Vec<C> {
        let (index, channel) = self.channel::<C>();
        let mut count = 0;
        unsafe { channel.read(((*self.raw).input)(self.raw, index, &mut count), count) }
    }

    /// Copies rows into this frame, after those that it already has. On a held channel, the first
    /// call of a frame replaces the rows that were held.
    #[track_caller]
    pub fn publish<'a, C: Channel>(&mut self, rows: impl IntoIterator<Item = &'a C>) {
        let index = self.channel::<C>().0;
        let count = self.channels[index as usize].write(rows, &mut self.rows);
        unsafe { ((*self.raw).publish)(self.raw, index, self.rows.as_ptr(), count) }
    }

    /// The game is over after this frame.
    pub fn finish(&mut self) {
        unsafe { ((*self.raw).finish)(self.raw) }
    }

    pub(crate) fn fail(&self, message: &str) {
        unsafe { ((*self.raw).fail)(self.raw, c_text(message).as_ptr()) }
    }

    #[track_caller]
    pub(crate) fn channel<C: Channel>(&self) -> (u32, &Declaration) {
        match (0..).zip(&self.channels).find(|(_, channel)| channel.is_of::<C>()) {
            Some(found) => found,
            None => panic!("{} was not declared", type_name::<C>()),
        }
    }
}
