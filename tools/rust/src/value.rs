//! What a field can be. Rows are copied value by value, so no struct of a game's is ever seen by C,
//! and no bytes from C are ever taken for one.

use std::borrow::Cow;
use std::mem::size_of;
use std::ops::Deref;

use crate::sys;

/// The type of a bool or a number.
#[allow(missing_docs)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Bool = 1,
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F32,
    F64,
}

impl Type {
    const fn width(self) -> usize {
        match self {
            Type::Bool | Type::I8 | Type::U8 => 1,
            Type::I16 | Type::U16 => 2,
            Type::I32 | Type::U32 | Type::F32 => 4,
            Type::I64 | Type::U64 | Type::F64 => 8,
        }
    }
}

/// One bool or number. Implement it for a type of your own that wraps one, or use [`labels!`].
///
/// [`labels!`]: crate::labels
pub trait Scalar: Sized {
    /// As it is stored.
    const TYPE: Type;
    /// The names of the values 0, 1 and so on.
    const LABELS: &'static [&'static str] = &[];

    /// Fills the bytes, in little-endian order.
    fn store(&self, bytes: &mut [u8]);
    /// The opposite.
    fn load(bytes: &[u8]) -> Self;
}

macro_rules! numbers {
    ($($number:ty: $kind:ident),*) => {$(
        impl Scalar for $number {
            const TYPE: Type = Type::$kind;

            fn store(&self, bytes: &mut [u8]) {
                bytes.copy_from_slice(&self.to_le_bytes());
            }

            fn load(bytes: &[u8]) -> Self {
                Self::from_le_bytes(bytes.try_into().expect("a value has its type's width"))
            }
        }
    )*};
}
numbers!(i8: I8, u8: U8, i16: I16, u16: U16, i32: I32, u32: U32, i64: I64, u64: U64);
numbers!(f32: F32, f64: F64);

impl Scalar for bool {
    const TYPE: Type = Type::Bool;

    fn store(&self, bytes: &mut [u8]) {
        bytes[0] = u8::from(*self);
    }

    fn load(bytes: &[u8]) -> Self {
        bytes[0] != 0
    }
}

/// A text of at most `N` bytes. To publish a longer one fails the game.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Text<const N: usize>(pub Cow<'static, str>);

impl<const N: usize> From<&'static str> for Text<N> {
    fn from(text: &'static str) -> Self {
        Text(text.into())
    }
}

impl<const N: usize> From<String> for Text<N> {
    fn from(text: String) -> Self {
        Text(text.into())
    }
}

impl<const N: usize> Deref for Text<N> {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

/// A field's type: a [`Scalar`], an array of them, a [`Text`], or a `Vec<u8>` for bytes.
pub trait Value: sealed::Stored {}
impl<T: sealed::Stored> Value for T {}

pub(crate) mod sealed {
    pub trait Stored: Sized {
        const TYPE: u32;
        const SIZE: usize;
        const LABELS: &'static [&'static str] = &[];

        /// The bytes are zero at first. Those of a `Vec` point into it.
        fn store(&self, bytes: &mut [u8]);

        /// # Safety
        /// The bytes must be a field of this type, in a row that the host has just given.
        unsafe fn load(bytes: &[u8]) -> Self;
    }
}

impl<T: Scalar> sealed::Stored for T {
    const TYPE: u32 = <T as Scalar>::TYPE as u32;
    const SIZE: usize = <T as Scalar>::TYPE.width();
    const LABELS: &'static [&'static str] = <T as Scalar>::LABELS;

    fn store(&self, bytes: &mut [u8]) {
        Scalar::store(self, bytes);
    }

    unsafe fn load(bytes: &[u8]) -> Self {
        Scalar::load(bytes)
    }
}

impl<T: Scalar, const N: usize> sealed::Stored for [T; N] {
    const TYPE: u32 = T::TYPE as u32;
    const SIZE: usize = N * T::TYPE.width();
    const LABELS: &'static [&'static str] = T::LABELS;

    fn store(&self, bytes: &mut [u8]) {
        for (value, place) in self.iter().zip(bytes.chunks_exact_mut(T::TYPE.width())) {
            value.store(place);
        }
    }

    unsafe fn load(bytes: &[u8]) -> Self {
        let width = T::TYPE.width();
        std::array::from_fn(|index| T::load(&bytes[index * width..][..width]))
    }
}

impl<const N: usize> sealed::Stored for Text<N> {
    const TYPE: u32 = sys::RTK_TEXT;
    const SIZE: usize = N;

    fn store(&self, bytes: &mut [u8]) {
        assert!(self.len() <= N, "the text {:?} has more than {N} bytes", self.0);
        bytes[..self.len()].copy_from_slice(self.as_bytes());
    }

    unsafe fn load(bytes: &[u8]) -> Self {
        let text = bytes.split(|&byte| byte == 0).next().unwrap_or_default();
        String::from_utf8_lossy(text).into_owned().into()
    }
}

impl sealed::Stored for Vec<u8> {
    const TYPE: u32 = sys::RTK_BYTES;
    const SIZE: usize = size_of::<sys::rtk_bytes>();

    fn store(&self, bytes: &mut [u8]) {
        let (data, size) = bytes.split_at_mut(size_of::<usize>());
        let length = u32::try_from(self.len()).expect("bytes are shorter than 4 GiB");
        data.copy_from_slice(&(self.as_ptr() as usize).to_ne_bytes());
        size[..size_of::<u32>()].copy_from_slice(&length.to_ne_bytes());
    }

    unsafe fn load(bytes: &[u8]) -> Self {
        // SAFETY: the caller vouches that these are an rtk_bytes of the host's.
        unsafe {
            let given = bytes.as_ptr().cast::<sys::rtk_bytes>().read_unaligned();
            sys::bytes_at(given.data, given.size as usize).to_vec()
        }
    }
}
