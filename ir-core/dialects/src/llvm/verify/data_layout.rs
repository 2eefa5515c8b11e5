//! LLVM's data layout strings, such as `e-m:e-i64:64-S128`, as its language reference defines them.

use crate::requirements::require;

/// The error is LLVM's message.
type Verdict<T = ()> = Result<T, String>;

pub(super) fn check(layout: &str) -> Verdict {
    if layout.is_empty() { Ok(()) } else { layout.split('-').try_for_each(specification) }
}

fn specification(text: &str) -> Verdict {
    let Some(letter) = text.chars().next() else { return Err("empty specification is not allowed".into()) };
    let rest = &text[letter.len_utf8()..];
    let parts: Vec<&str> = rest.split(':').collect();
    let malformed = |form: &str| Err(format!("malformed specification, must be of the form \"{letter}{form}\""));
    match (letter, &parts[..]) {
        ('s', _) | ('e' | 'E', [""]) => Ok(()),
        ('e' | 'E', _) => Err("malformed specification, must be just 'e' or 'E'".into()),
        ('n', ["i", spaces @ ..]) if !spaces.is_empty() => spaces
            .iter()
            .try_for_each(|space| require(address_space(space)? != 0, "address space 0 cannot be non-integral")),
        ('n', _) if rest.starts_with('i') => malformed("i:<address space>[:<address space>]..."),
        ('n', widths) => widths.iter().try_for_each(|width| size(width, "size").map(drop)),
        ('i' | 'f' | 'v', [width, abi, preferred @ ..]) if preferred.len() <= 1 => {
            let (width, abi) = (size(width, "size")?, alignment(abi, "ABI", false)?);
            require(letter != 'i' || width != 8 || abi == 8, "i8 must be 8-bit aligned")?;
            preferred_alignment(preferred.first(), abi)
        }
        ('i' | 'f' | 'v', _) => malformed("<size>:<abi>[:<pref>]"),
        ('a', [width, abi, preferred @ ..]) if preferred.len() <= 1 => {
            require(width.is_empty() || number(width, 32) == Some(0), "size must be zero")?;
            preferred_alignment(preferred.first(), alignment(abi, "ABI", true)?)
        }
        ('a', _) => malformed(":<abi>[:<pref>]"),
        ('p', [space, width, abi, more @ ..]) if more.len() <= 2 => pointer(space, width, abi, more),
        ('p', _) => malformed("[<n>]:<size>:<abi>[:<pref>[:<idx>]]"),
        ('S', [""]) => malformed("<size>"),
        ('S', _) => alignment(rest, "stack natural", false).map(drop),
        ('F', _) => match rest.chars().next() {
            Some('i' | 'n') => alignment(&rest[1..], "ABI", false).map(drop),
            Some(kind) => Err(format!("unknown function pointer alignment type '{kind}'")),
            None => malformed("<type><abi>"),
        },
        ('P' | 'A' | 'G', [""]) => malformed("<address space>"),
        ('P' | 'A' | 'G', _) => address_space(rest).map(drop),
        ('m', ["", "e" | "l" | "o" | "m" | "w" | "x" | "a"]) => Ok(()),
        ('m', _) if rest.len() > 1 && rest.starts_with(':') => Err("unknown mangling mode".into()),
        ('m', _) => malformed(":<mangling>"),
        _ => Err(format!("unknown specifier '{letter}'")),
    }
}

/// `space` is flags, a number and a name in parentheses, each of which may be missing.
fn pointer(space: &str, width: &str, abi: &str, more: &[&str]) -> Verdict {
    let space = space.trim_start_matches(['e', 'u']).split('(').next().unwrap_or_default();
    match space.chars().next() {
        Some(flag) if flag.is_ascii_alphabetic() => {
            return Err(format!("'{flag}' is not a valid pointer specification flag"));
        }
        Some(_) => drop(address_space(space)?),
        None => {}
    }
    let width = size(width, "pointer size")?;
    preferred_alignment(more.first(), alignment(abi, "ABI", false)?)?;
    let index_width = more.get(1).map_or(Ok(width), |text| size(text, "index size"))?;
    require(index_width <= width, "index size cannot be larger than the pointer size")
}

fn number(text: &str, bits: u32) -> Option<u64> {
    text.parse().ok().filter(|value| value >> bits == 0 && !text.starts_with('+'))
}

fn address_space(text: &str) -> Verdict<u64> {
    require(!text.is_empty(), "address space component cannot be empty")?;
    number(text, 24).ok_or_else(|| "address space must be a 24-bit integer".into())
}

fn size(text: &str, name: &str) -> Verdict<u64> {
    require(!text.is_empty(), format_args!("{name} component cannot be empty"))?;
    number(text, 24).filter(|bits| *bits != 0).ok_or_else(|| format!("{name} must be a non-zero 24-bit integer"))
}

fn alignment(text: &str, name: &str, may_be_zero: bool) -> Verdict<u64> {
    require(!text.is_empty(), format_args!("{name} alignment component cannot be empty"))?;
    match number(text, 16) {
        Some(0) if may_be_zero => Ok(8),
        Some(0) => Err(format!("{name} alignment must be non-zero")),
        Some(bits) if bits >= 8 && bits.is_power_of_two() => Ok(bits),
        Some(_) => Err(format!("{name} alignment must be a power of two times the byte width")),
        None => Err(format!("{name} alignment must be a 16-bit integer")),
    }
}

fn preferred_alignment(text: Option<&&str>, abi: u64) -> Verdict {
    let preferred = text.map_or(Ok(abi), |text| alignment(text, "preferred", false))?;
    require(preferred >= abi, "preferred alignment cannot be less than the ABI alignment")
}
