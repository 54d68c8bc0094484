//! Has the C compiler assert that the headers agree with `retick::sys`. Those only grow, so a
//! struct of theirs may be the longer.

use std::io::Write;
use std::mem::{size_of, MaybeUninit};
use std::process::{Command, Stdio};
use std::ptr::addr_of;

use retick::sys::*;
use retick::{Role, Type};

fn size_at<T>(_: *const T) -> usize {
    size_of::<T>()
}

macro_rules! claims_about {
    ($($name:ident { $($member:ident)+ })+) => {{
        let mut claims = Vec::new();
        $(
            let (name, whole) = (stringify!($name), MaybeUninit::<$name>::uninit());
            let _lists_every_member = |$name { $($member: _),+ }| ();
            claims.push(format!("sizeof({name}) >= {}", size_of::<$name>()));
            $(
                let place = unsafe { addr_of!((*whole.as_ptr()).$member) };
                let offset = place as usize - whole.as_ptr() as usize;
                let member = stringify!($member).trim_start_matches("r#");
                claims.push(format!("offsetof({name}, {member}) == {offset}"));
                claims.push(format!("sizeof((({name} *)0)->{member}) == {}", size_at(place)));
            )+
        )+
        claims
    }};
}

macro_rules! values_of {
    ($($name:ident $(= $value:expr)?),+) => {
        [$(format!("{} == {}", stringify!($name), values_of!(@ $name $($value)?))),+]
    };
    (@ $name:ident) => { $name };
    (@ $name:ident $value:expr) => { $value as u32 };
}

#[test]
fn the_layout_is_that_of_the_headers() {
    let mut claims = claims_about! {
        rtk_bytes { data size }
        rtk_field { name r#type offset size role unit labels min max scale keys weights }
        rtk_channel { name fields field_count row_size max_rows flags forecasts }
        rtk_setting { name r#type fallback help labels min max flags }
        rtk_host { size seed frame number text file declare depends input publish finish fail }
        rtk_game {
            abi game_size channel_size field_size setting_size name summary settings setting_count
            create step destroy save load pilot run flags
        }
        rtk_error { message }
        rtk_session_options { size trace seed settings replace lean keyframes digests }
    };
    claims.extend(values_of! {
        RTK_ABI, RTK_TEXT, RTK_FILE, RTK_BYTES, RTK_INPUT, RTK_HELD, RTK_LOCAL, RTK_PINNED,
        RTK_ONE_SESSION, RTK_VIRTUAL_CLOCK, RTK_REWINDS,
        RTK_BOOL = Type::Bool, RTK_I8 = Type::I8, RTK_U8 = Type::U8, RTK_I16 = Type::I16,
        RTK_U16 = Type::U16, RTK_I32 = Type::I32, RTK_U32 = Type::U32, RTK_I64 = Type::I64,
        RTK_U64 = Type::U64, RTK_F32 = Type::F32, RTK_F64 = Type::F64,
        RTK_KEY = Role::Key, RTK_POSITION = Role::Position, RTK_ROTATION = Role::Rotation,
        RTK_BOX_MIN = Role::BoxMin, RTK_BOX_MAX = Role::BoxMax, RTK_PARENT = Role::Parent,
        RTK_VERTICES = Role::Vertices, RTK_AHEAD = Role::Ahead, RTK_EXACT = Role::Exact
    });

    let mut compiler = Command::new("sh")
        .args(["-c", "cc -std=c17 -fsyntax-only $(pkg-config --cflags retick) -xc -"])
        .stdin(Stdio::piped())
        .spawn()
        .unwrap();
    let mut source = compiler.stdin.take().unwrap();
    writeln!(source, "#include <retick/embed.h>").unwrap();
    for claim in claims {
        writeln!(source, "_Static_assert({claim}, \"{claim}\");").unwrap();
    }
    drop(source);
    assert!(compiler.wait().unwrap().success());
}
