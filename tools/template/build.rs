//! Lets the front end find libretick in any prefix.

fn main() {
    let folder = std::env::var("DEP_RETICK_LIBDIR").expect("the crate retick sets this");
    println!("cargo:rustc-link-arg=-Wl,-rpath,{folder}");
}
