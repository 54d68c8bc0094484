//! `retick/game.h` and `retick/embed.h`, member for member. `tests/layout.rs` holds this to them.
#![allow(missing_docs, non_camel_case_types)]

use std::ffi::{CStr, CString};
use std::os::raw::{c_char, c_void};

pub const RTK_ABI: u32 = 1;
pub const RTK_TEXT: u32 = 12;
pub const RTK_FILE: u32 = 13;
pub const RTK_BYTES: u32 = 14;
pub const RTK_INPUT: u32 = 1 << 0;
pub const RTK_HELD: u32 = 1 << 1;
pub const RTK_LOCAL: u32 = 1 << 0;
pub const RTK_PINNED: u32 = 1 << 1;
pub const RTK_ONE_SESSION: u32 = 1 << 0;
pub const RTK_VIRTUAL_CLOCK: u32 = 1 << 1;
pub const RTK_REWINDS: u32 = 1 << 2;

#[repr(C)]
pub struct rtk_bytes {
    pub data: *const u8,
    pub size: u32,
}

#[repr(C)]
pub struct rtk_field {
    pub name: *const c_char,
    pub r#type: u32,
    pub offset: u32,
    pub size: u32,
    pub role: u32,
    pub unit: *const c_char,
    pub labels: *const c_char,
    pub min: f64,
    pub max: f64,
    pub scale: f64,
    pub keys: *const c_char,
    pub weights: *const c_char,
}

#[repr(C)]
pub struct rtk_channel {
    pub name: *const c_char,
    pub fields: *const rtk_field,
    pub field_count: u32,
    pub row_size: u32,
    pub max_rows: u32,
    pub flags: u32,
    pub forecasts: *const c_char,
}

#[repr(C)]
pub struct rtk_setting {
    pub name: *const c_char,
    pub r#type: u32,
    pub fallback: *const c_char,
    pub help: *const c_char,
    pub labels: *const c_char,
    pub min: f64,
    pub max: f64,
    pub flags: u32,
}

#[repr(C)]
pub struct rtk_host {
    pub size: u32,
    pub seed: u64,
    pub frame: u64,
    pub number: unsafe extern "C" fn(*mut rtk_host, *const c_char) -> f64,
    pub text: unsafe extern "C" fn(*mut rtk_host, *const c_char) -> *const c_char,
    pub file: unsafe extern "C" fn(*mut rtk_host, *const c_char, *mut usize) -> *const u8,
    pub declare: unsafe extern "C" fn(*mut rtk_host, f64, *const rtk_channel, u32),
    pub depends: unsafe extern "C" fn(*mut rtk_host, *const c_char, *const c_char),
    pub input: unsafe extern "C" fn(*mut rtk_host, u32, *mut u32) -> *const u8,
    pub publish: unsafe extern "C" fn(*mut rtk_host, u32, *const u8, u32),
    pub finish: unsafe extern "C" fn(*mut rtk_host),
    pub fail: unsafe extern "C" fn(*mut rtk_host, *const c_char),
}

#[repr(C)]
pub struct rtk_game {
    pub abi: u32,
    pub game_size: u16,
    pub channel_size: u16,
    pub field_size: u16,
    pub setting_size: u16,
    pub name: *const c_char,
    pub summary: *const c_char,
    pub settings: *const rtk_setting,
    pub setting_count: u32,
    pub create: unsafe extern "C" fn(*mut rtk_host) -> *mut c_void,
    pub step: unsafe extern "C" fn(*mut c_void, *mut rtk_host),
    pub destroy: unsafe extern "C" fn(*mut c_void),
    pub save: Option<unsafe extern "C" fn(*mut c_void, *mut u8, usize) -> usize>,
    pub load: Option<unsafe extern "C" fn(*mut c_void, *const u8, usize) -> bool>,
    pub pilot: Option<unsafe extern "C" fn(*mut c_void, *mut rtk_host)>,
    pub run: Option<unsafe extern "C" fn(*mut rtk_host)>,
    pub flags: u32,
}

#[repr(C)]
pub struct rtk_error {
    pub message: [c_char; 1024],
}

#[repr(C)]
pub struct rtk_session_options {
    pub size: u32,
    pub trace: *const c_char,
    pub seed: u64,
    pub settings: *const *const c_char,
    pub replace: bool,
    pub lean: bool,
    pub keyframes: u64,
    pub digests: u64,
}

/// As a C string, which cannot hold a NUL.
pub(crate) fn c_text(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()
}

/// # Safety
/// The pointer must be to a text that ends in a NUL.
pub(crate) unsafe fn rust_text(text: *const c_char) -> String {
    unsafe { CStr::from_ptr(text) }.to_string_lossy().into_owned()
}

/// # Safety
/// As for `slice::from_raw_parts`, but the pointer may be null if there are no bytes.
pub(crate) unsafe fn bytes_at<'a>(data: *const u8, size: usize) -> &'a [u8] {
    if size == 0 {
        return &[];
    }
    unsafe { std::slice::from_raw_parts(data, size) }
}

/// Keeps C strings alive for the tables that point to them.
#[derive(Default)]
pub(crate) struct Texts(Vec<CString>);

impl Texts {
    pub fn keep(&mut self, text: &str) -> *const c_char {
        self.0.push(c_text(text));
        self.0[self.0.len() - 1].as_ptr()
    }

    /// Null for an empty text.
    pub fn keep_if_any(&mut self, text: &str) -> *const c_char {
        if text.is_empty() {
            return std::ptr::null();
        }
        self.keep(text)
    }
}
