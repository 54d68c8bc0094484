//! Finds retick's libraries, for the features that link one.

use std::{env, process::Command};

fn library_folder() -> String {
    let output = Command::new("pkg-config").args(["--variable=libdir", "retick"]).output();
    match output {
        Ok(output) if output.status.success() => {
            String::from_utf8_lossy(&output.stdout).trim().to_owned()
        }
        _ => panic!("pkg-config does not know retick: install it, and set PKG_CONFIG_PATH"),
    }
}

fn main() {
    println!("cargo:rerun-if-env-changed=PKG_CONFIG_PATH");
    if ["MATH", "EMBED"].iter().any(|name| env::var_os(format!("CARGO_FEATURE_{name}")).is_some()) {
        let folder = library_folder();
        println!("cargo:rustc-link-search=native={folder}");
        println!("cargo:rustc-link-arg=-Wl,-rpath,{folder}");

        // The build script of a crate that uses this one gets it as DEP_RETICK_LIBDIR.
        println!("cargo:libdir={folder}");
    }
}
