//! Links libnkernels: the installed one that pkg-config names or, with the feature `vendored`, a static one that Meson
//! builds from this repository.

use std::path::Path;
use std::process::{self, Command};
use std::{env, fs};

type Result<T> = std::result::Result<T, String>;

/// The variables that decide what pkg-config answers.
const PKG_CONFIG_VARIABLES: [&str; 4] =
    ["PKG_CONFIG", "PKG_CONFIG_PATH", "PKG_CONFIG_LIBDIR", "PKG_CONFIG_SYSROOT_DIR"];
/// The other variables that decide what `meson setup` does.
const SETUP_VARIABLES: [&str; 7] = ["NKERNELS_MESON_OPTIONS", "CC", "CXX", "CPPFLAGS", "CFLAGS", "CXXFLAGS", "LDFLAGS"];
/// What the library is built from, under the repository's root.
const SOURCES: [&str; 4] = ["meson.build", "meson_options.txt", "include", "src"];

fn main() {
    // docs.rs has no libnkernels, and documentation links nothing.
    if watched("DOCS_RS").is_some() {
        return;
    }
    let outcome = if cfg!(feature = "vendored") { link_vendored() } else { link_installed() };
    if let Err(message) = outcome {
        eprintln!("{message}");
        process::exit(1);
    }
}

fn link_installed() -> Result<()> {
    let advice = "install libnkernels and add the folder of nkernels.pc to PKG_CONFIG_PATH, or enable the feature \
                  `vendored`";
    let (least, major) = (env!("CARGO_PKG_VERSION"), env!("CARGO_PKG_VERSION_MAJOR"));
    let module = format!("nkernels >= {least}");
    let ask = |question| pkg_config(question, &module).map_err(|error| format!("{advice}:\n{error}"));

    let version = ask("--modversion")?;
    if version.split('.').next() != Some(major) {
        return Err(format!("this crate needs libnkernels {major}.x, but pkg-config found {version}"));
    }
    println!("cargo:rustc-link-search=native={}", ask("--variable=libdir")?);
    println!("cargo:rustc-link-lib=dylib=nkernels");
    Ok(())
}

fn link_vendored() -> Result<()> {
    let (host, target) = (from_cargo("HOST"), from_cargo("TARGET"));
    if host != target {
        return Err(format!(
            "the feature `vendored` cannot cross-build from {host} to {target}. Install libnkernels for the target \
             with Meson, and name the folder of its nkernels.pc in PKG_CONFIG_LIBDIR"
        ));
    }
    let root = Path::new(&from_cargo("CARGO_MANIFEST_DIR")).join("../..");
    for source in SOURCES.map(|name| root.join(name)) {
        if !source.exists() {
            return Err("the feature `vendored` needs the whole repository, as a git or path dependency".into());
        }
        println!("cargo:rerun-if-changed={}", source.display());
    }

    let needs = |error| {
        format!(
            "the feature `vendored` needs gcc 12 or clang 14, Meson, Ninja, pkg-config and ISA-L \
             (Debian: g++ meson ninja-build pkg-config libisal-dev):\n{error}"
        )
    };
    let isal = pkg_config("--variable=libdir", "libisal").map_err(needs)?;
    let folder = Path::new(&from_cargo("OUT_DIR")).join("meson");
    set_up(&root, &folder).map_err(needs)?;
    run(Command::new("ninja").arg("-C").arg(&folder).args(["-j", &from_cargo("NUM_JOBS"), "src/libnkernels.a"]))?;

    println!("cargo:rustc-link-search=native={}", folder.join("src").display());
    println!("cargo:rustc-link-search=native={isal}");
    println!("cargo:rustc-link-lib=static=nkernels");
    println!("cargo:rustc-link-lib=isal");
    println!("cargo:rustc-link-lib=stdc++");
    Ok(())
}

/// Keeps the build folder while only sources change. Meson reads its variables once, so new ones need a new folder.
fn set_up(root: &Path, folder: &Path) -> Result<()> {
    let settings = format!("{:?}", (root, PKG_CONFIG_VARIABLES.map(watched), SETUP_VARIABLES.map(watched)));
    let record = folder.join("settings");
    if fs::read_to_string(&record).ok().as_ref() == Some(&settings) {
        return Ok(());
    }
    let in_folder = |error| format!("{}: {error}", folder.display());
    if folder.exists() {
        fs::remove_dir_all(folder).map_err(in_folder)?;
    }
    let options = watched("NKERNELS_MESON_OPTIONS").unwrap_or_default();
    run(Command::new("meson").arg("setup").args(options.split_whitespace()).args([folder, root]))?;
    fs::write(record, settings).map_err(in_folder)
}

fn pkg_config(question: &str, module: &str) -> Result<String> {
    let [program, ..] = PKG_CONFIG_VARIABLES.map(watched);
    run(Command::new(program.as_deref().unwrap_or("pkg-config")).args(["--print-errors", question, module]))
}

/// Returns what the command printed. Meson and Ninja report their errors there too, so a failure shows both streams.
fn run(command: &mut Command) -> Result<String> {
    let output = command.output().map_err(|error| format!("cannot run {:?}: {error}", command.get_program()))?;
    let printed = String::from_utf8_lossy(&output.stdout);
    if !output.status.success() {
        return Err(format!("{command:?} failed:\n{printed}{}", String::from_utf8_lossy(&output.stderr)));
    }
    Ok(printed.trim().to_owned())
}

/// Reads a variable of the user's, and has Cargo run this script again when it changes.
fn watched(name: &str) -> Option<String> {
    println!("cargo:rerun-if-env-changed={name}");
    env::var(name).ok()
}

fn from_cargo(name: &str) -> String {
    env::var(name).unwrap_or_else(|error| panic!("{name}: {error}"))
}
