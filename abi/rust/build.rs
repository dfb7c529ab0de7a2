//! Links the installed libnkernels, wherever pkg-config says it is.

use std::process::Command;

fn main() {
    for variable in ["PKG_CONFIG_PATH", "PKG_CONFIG_LIBDIR"] {
        println!("cargo:rerun-if-env-changed={variable}");
    }
    let module = concat!("nkernels >= ", env!("CARGO_PKG_VERSION"));
    let answer = Command::new("pkg-config")
        .args(["--print-errors", "--variable=libdir", module])
        .output()
        .expect("the nkernels crate needs pkg-config to find libnkernels");
    assert!(
        answer.status.success(),
        "install libnkernels, and add the folder of nkernels.pc to PKG_CONFIG_PATH:\n{}",
        String::from_utf8_lossy(&answer.stderr)
    );
    println!("cargo:rustc-link-search=native={}", String::from_utf8_lossy(&answer.stdout).trim());
    println!("cargo:rustc-link-lib=dylib=nkernels");
}
