//! Holds `sys` against the C headers. Its source is translated into C assertions, which the C compiler checks along
//! with the sizes and offsets that Rust really chose.

use nkernels::sys;
use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;
use std::mem::{align_of, size_of, MaybeUninit};
use std::process::{Command, Stdio};

const SOURCE: &str = include_str!("../../src/sys.rs");

/// Runs the C compiler on the public header followed by `code`, and returns what it prints.
fn compile(arguments: &[&str], code: &str) -> String {
    let folder = Command::new("pkg-config").args(["--variable=includedir", "nkernels"]).output().unwrap().stdout;
    let mut compiler = Command::new("cc")
        .args(["-std=c11", "-I", String::from_utf8(folder).unwrap().trim(), "-x", "c", "-"])
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    write!(compiler.stdin.take().unwrap(), "#include <nkernels/nkernels.h>\n{code}").unwrap();
    let output = compiler.wait_with_output().unwrap();
    assert!(output.status.success(), "the headers disagree with `sys`: see the compiler's messages");
    String::from_utf8(output.stdout).unwrap()
}

/// Splits "a: A, b: B" into names and types.
fn members(list: &str) -> impl Iterator<Item = (&str, &str)> {
    let pairs = list.split(',').filter_map(|member| member.split_once(':'));
    pairs.map(|(name, rust)| (name.trim().trim_start_matches("pub ").trim_start_matches("r#"), rust))
}

fn c_type(rust: &str) -> String {
    let rust = rust.trim();
    if let Some(target) = rust.strip_prefix("*const ") {
        return format!("{} const *", c_type(target));
    }
    if let Some(target) = rust.strip_prefix("*mut ") {
        return format!("{} *", c_type(target));
    }
    if let Some((item, length)) = rust.strip_prefix('[').and_then(|array| array.split_once("; ")) {
        return format!("{} [{length}", c_type(item));
    }
    if let Some(function) = rust.strip_prefix("Option<unsafe extern \"C\" fn") {
        return c_function(function.strip_suffix('>').unwrap());
    }
    match rust {
        "usize" => "size_t".into(),
        "isize" => "ptrdiff_t".into(),
        "f32" => "float".into(),
        "f64" => "double".into(),
        _ if rust.starts_with('i') => format!("int{}_t", &rust[1..]),
        _ if rust.starts_with('u') => format!("uint{}_t", &rust[1..]),
        _ => rust.trim_start_matches("c_").into(),
    }
}

/// The pointer type for a signature such as "(a: A) -> R".
fn c_function(signature: &str) -> String {
    let (arguments, result) = signature.split_once(')').unwrap();
    let arguments: Vec<String> = members(arguments).map(|(_, rust)| c_type(rust)).collect();
    let arguments = if arguments.is_empty() { "void".into() } else { arguments.join(", ") };
    format!("{} (*)({arguments})", c_type(result.trim().strip_prefix("->").unwrap_or("c_void")))
}

/// The text between each `start` and the next `end`, split at its first `separator`.
fn items(start: &'static str, separator: char, end: char) -> impl Iterator<Item = (&'static str, &'static str)> {
    SOURCE.split(start).skip(1).map(move |rest| rest.split(end).next().unwrap().split_once(separator).unwrap())
}

/// Rust's value for each C expression of a size, an alignment or an offset.
fn layouts() -> BTreeMap<String, usize> {
    let mut values = BTreeMap::new();
    macro_rules! measure {
        ($name:ident: $($field:ident)*) => {
            values.insert(format!("sizeof({})", stringify!($name)), size_of::<sys::$name>());
            values.insert(format!("_Alignof({})", stringify!($name)), align_of::<sys::$name>());
            let value = MaybeUninit::<sys::$name>::uninit();
            $(let offset = unsafe { std::ptr::addr_of!((*value.as_ptr()).$field) } as usize - value.as_ptr() as usize;
            values.insert(format!("offsetof({}, {})", stringify!($name), stringify!($field).replace("r#", "")), offset);)*
        };
    }
    include!("struct_fields.rs");
    values
}

#[test]
fn every_declaration_matches_its_header() {
    let same = |c: &str, rust: String| format!("__builtin_types_compatible_p(__typeof__({c}), {rust})");
    let layouts = layouts();
    let mut claims: Vec<String> = layouts.iter().map(|(c, value)| format!("{c} == {value}")).collect();
    let mut initializers = String::new();
    claims.extend(
        items("pub const ", ':', ';').map(|(name, rest)| format!("{name} =={}", rest.split_once('=').unwrap().1)),
    );
    claims.extend(items("pub type ", '=', ';').map(|(name, rust)| same(name, c_type(rust))));
    claims.extend(items("pub fn ", '(', ';').map(|(name, rest)| same(&format!("&{name}"), c_function(rest))));
    for (name, fields) in items("pub struct ", ' ', '}').filter(|(_, fields)| !fields.contains("_opaque")) {
        let fields: Vec<_> = members(fields.trim_start_matches('{')).collect();
        for (field, rust) in &fields {
            assert!(layouts.contains_key(&format!("offsetof({name}, {field})")), "{name}.{field} is not measured");
            claims.push(same(&format!("(({name} *)0)->{field}"), c_type(rust)));
        }
        // Finds a C field that hides in what Rust takes for padding.
        let is_compound = |rust: &str| rust.contains('[') || layouts.contains_key(&format!("sizeof({})", rust.trim()));
        let zeros: Vec<_> = fields.iter().map(|(_, rust)| if is_compound(rust) { "{}" } else { "0" }).collect();
        initializers += &format!("{name} every_field_of_{name} = {{{}}};\n", zeros.join(", "));
    }
    let assertions: Vec<String> = claims.iter().map(|claim| format!("_Static_assert({claim}, \"{claim}\");")).collect();
    compile(&["-fsyntax-only", "-Werror=missing-field-initializers"], &(initializers + &assertions.join("\n")));
}

#[test]
fn every_general_function_and_constant_is_declared() {
    let mut in_headers = BTreeSet::new();
    let (headers, mut is_general) = (compile(&["-E", "-dD"], ""), false);
    for line in headers.lines() {
        if line.starts_with("# ") {
            is_general = line.contains("/nkernels/") && !line.contains("_typed.h");
        } else if is_general {
            let words = line.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_');
            let is_function = |word: &str| word.starts_with("nk_") && line.contains(&format!("{word}("));
            in_headers.extend(words.filter(|word| word.starts_with("NK_") || is_function(word)));
        }
    }
    // BLAS has its typed calls in the same header as its general ones.
    in_headers.retain(
        |name| !matches!(name.rsplit_once('_'), Some((call, "i64" | "f32" | "f64")) if call.starts_with("nk_blas_")),
    );
    let in_crate: BTreeSet<&str> =
        items("pub fn ", '(', ';').chain(items("pub const ", ':', ';')).map(|(name, _)| name).collect();
    let strays: Vec<_> = in_headers.symmetric_difference(&in_crate).collect();
    assert!(strays.is_empty(), "only one of the headers and `sys` declares {strays:?}");
}
