/// Defines structs, and derives a [`Channel`](crate::Channel) from each. What follows `channel()`
/// are methods of [`Declaration`](crate::Declaration), and what follows a field's type are those of
/// [`Field`](crate::Field).
///
/// ```
/// use retick::{Role, Text};
///
/// retick::channel! {
///     #[derive(Clone, Default)]
///     pub struct Car = channel("car").max_rows(20) {
///         pub id: u16 = role(Role::Key),
///         pub position: [f32; 2] = role(Role::Position).unit("m"),
///         pub driver: Text<16>,
///     }
/// }
/// ```
#[macro_export]
macro_rules! channel {
    ($(
        $(#[$meta:meta])*
        $vis:vis struct $row:ident = channel($name:expr) $(.$option:ident($($value:expr),*))* {$(
            $(#[$field_meta:meta])*
            $field_vis:vis $field:ident: $kind:ty $(= $($about:ident($($fact:expr),*)).+)?
        ),+ $(,)?}
    )+) => {$(
        $(#[$meta])*
        $vis struct $row {$(
            $(#[$field_meta])*
            $field_vis $field: $kind,
        )+}

        impl $crate::Channel for $row {
            fn declaration() -> $crate::Declaration {
                let fields = vec![$(
                    $crate::Field::of::<$kind>(stringify!($field))$($(.$about($($fact),*))+)?
                ),+];
                $crate::Declaration::of::<Self>($name, fields)$(.$option($($value),*))*
            }

            fn write<'a>(&'a self, writer: &mut $crate::Writer<'a, '_>) {
                $(writer.put(&self.$field);)+
            }

            fn read(reader: &mut $crate::Reader) -> Self {
                $row { $($field: reader.take()),+ }
            }
        }
    )+};
}

/// Defines an enum of up to 256 values, for a field with labels. `OnFoot` is the label `on_foot`.
///
/// ```
/// retick::labels! {
///     pub enum State { Riding, OnFoot }
/// }
/// ```
#[macro_export]
macro_rules! labels {
    ($(#[$meta:meta])* $vis:vis enum $name:ident {
        $($(#[$label_meta:meta])* $label:ident),+ $(,)?
    }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[repr(u8)]
        $vis enum $name {
            $($(#[$label_meta])* $label),+
        }

        impl $crate::Scalar for $name {
            const TYPE: $crate::Type = $crate::Type::U8;
            const LABELS: &'static [&'static str] = &[$(stringify!($label)),+];

            fn store(&self, bytes: &mut [u8]) {
                bytes[0] = *self as u8;
            }

            fn load(bytes: &[u8]) -> Self {
                let known = [$($name::$label),+].get(usize::from(bytes[0])).copied();
                known.unwrap_or_else(|| panic!("{} is no {}", bytes[0], stringify!($name)))
            }
        }
    };
}

/// Exports a [`Game`](crate::Game) from a `cdylib`, as `retick_game()`.
#[macro_export]
macro_rules! export {
    ($game:ty) => {
        #[doc(hidden)]
        #[no_mangle]
        pub extern "C" fn retick_game() -> *const $crate::sys::rtk_game {
            $crate::exported::<$game>()
        }
    };
}
