//! The messages that carry a document's text.
//!
//! We decode their text ourselves, for two reasons. It can be tens of megabytes, so it is unescaped inside its frame
//! and never copied. And editors can send half a surrogate pair or bytes that are not UTF-8, which serde_json refuses;
//! a lost edit would leave the document wrong for good.

use std::borrow::Cow;

use lsp_types::{Range, Uri};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::edits::Version;

pub struct Opened<'a> {
    pub uri: Uri,
    pub version: i32,
    pub text: Cow<'a, str>,
}

impl<'a> Opened<'a> {
    /// Reads a frame, if it is a `didOpen`. Any other frame is left as it was.
    pub fn read(frame: &'a mut [u8]) -> Option<Self> {
        #[derive(Deserialize)]
        struct Message<'a> {
            method: String,
            #[serde(borrow)]
            params: Params<'a>,
        }
        #[derive(Deserialize)]
        struct Params<'a> {
            #[serde(borrow, rename = "textDocument")]
            item: Item<'a>,
        }
        #[derive(Deserialize)]
        struct Item<'a> {
            uri: Uri,
            version: i32,
            #[serde(borrow)]
            text: &'a RawValue,
        }
        // serde_json stops at every line break in a string, so it gets the frame without the text.
        let place = text_string(frame)?;
        let rest = [&frame[..place.start], &frame[place.end..]].concat();
        let message = serde_json::from_slice::<Message<'_>>(&rest).ok();
        let Item { uri, version, text } = message.filter(|it| it.method == "textDocument/didOpen")?.params.item;
        (between_quotes(text)?.as_ptr() == rest[place.start..].as_ptr()).then_some(())?;
        Some(Self { uri, version, text: unescape(&mut frame[place])? })
    }
}

/// What stands between the quotes of the first string that has the key `text`.
fn text_string(frame: &[u8]) -> Option<std::ops::Range<usize>> {
    const KEY: &[u8] = b"\"text\"";
    let value = |at: usize| frame[at + KEY.len()..].trim_ascii_start().strip_prefix(b":");
    let string = memchr::memmem::find_iter(frame, KEY).find_map(value)?.trim_ascii_start().strip_prefix(b"\"")?;
    let is_bare = |&at: &usize| string[..at].iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 0;
    let (start, length) = (frame.len() - string.len(), memchr::memchr_iter(b'"', string).find(is_bare)?);
    Some(start..start + length)
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Changed {
    pub text_document: Version,
    pub content_changes: Vec<Change>,
}

#[derive(Deserialize)]
pub struct Change {
    /// Unset if the whole text is replaced.
    pub range: Option<Range>,
    #[serde(deserialize_with = "lenient_string")]
    pub text: String,
}

fn lenient_string<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    let bytes = between_quotes(<&RawValue>::deserialize(deserializer)?).map(|text| text.as_bytes().to_vec());
    let text = bytes.and_then(|mut bytes| unescape(&mut bytes).map(Cow::into_owned));
    text.ok_or_else(|| serde::de::Error::custom("expected a string"))
}

fn between_quotes(value: &RawValue) -> Option<&str> {
    value.get().strip_prefix('"')?.strip_suffix('"')
}

/// Each byte that is not UTF-8 becomes a `?`, which is one column in every encoding, as that byte is to the editor.
pub fn as_text(bytes: &[u8]) -> Cow<'_, str> {
    let mend = |chunk: std::str::Utf8Chunk<'_>| chunk.valid().to_owned() + &"?".repeat(chunk.invalid().len());
    str::from_utf8(bytes).map_or_else(|_| Cow::Owned(bytes.utf8_chunks().map(mend).collect()), Cow::Borrowed)
}

/// Half a surrogate pair becomes U+FFFD, which is as wide, so later columns hold.
fn unescape(bytes: &mut [u8]) -> Option<Cow<'_, str>> {
    let length = match seam(bytes) {
        None => unescape_to_front(bytes)?,
        Some(middle) => {
            let (front, back) = bytes.split_at_mut(middle);
            let (front, back) = rayon::join(|| unescape_to_front(front), || unescape_to_front(back));
            bytes.copy_within(middle..middle + back?, front?);
            front? + back?
        }
    };
    Some(as_text(&bytes[..length]))
}

/// A place outside any escape, near the middle of a text that has enough lines for two threads to share.
fn seam(bytes: &[u8]) -> Option<usize> {
    const LONGEST_ESCAPE: usize = r"\ud83d\ude00".len();
    let sample = bytes.get(bytes.len() / 2..)?.get(..64 << 10).filter(|sample| sample.contains(&b'\\'))?;
    let plain = sample.windows(LONGEST_ESCAPE).position(|window| !window.contains(&b'\\'))?;
    Some(bytes.len() / 2 + plain + LONGEST_ESCAPE)
}

/// Returns the length of the result.
fn unescape_to_front(bytes: &mut [u8]) -> Option<usize> {
    let (mut read, mut written) = (0, 0);
    loop {
        let escape = memchr::memchr(b'\\', &bytes[read..]).map_or(bytes.len(), |distance| read + distance);
        bytes.copy_within(read..escape, written);
        written += escape - read;
        if escape == bytes.len() {
            return Some(written);
        }
        let (c, length) = escaped_char(&bytes[escape..])?;
        read = escape + length;
        written += c.encode_utf8(&mut bytes[written..read]).len();
    }
}

/// The character that `text` starts with the escape of, and that escape's length.
fn escaped_char(text: &[u8]) -> Option<(char, usize)> {
    let unit = |at: usize| {
        let digits = text.get(at..at + 6)?.strip_prefix(b"\\u")?;
        u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
    };
    let c = match *text.get(1)? {
        b'n' => '\n',
        b'r' => '\r',
        b't' => '\t',
        b'b' => '\u{8}',
        b'f' => '\u{c}',
        b'u' => {
            let c = char::decode_utf16(std::iter::once(unit(0)?).chain(unit(6))).next()?;
            let c = c.unwrap_or(char::REPLACEMENT_CHARACTER);
            return Some((c, 6 * c.len_utf16()));
        }
        itself => char::from(itself),
    };
    Some((c, 2))
}
