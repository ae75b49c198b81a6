//! Text files as editors and other programs really save them.

use std::fs::File;
use std::io::Read;
use std::path::Path;

/// What Windows-1252 puts where Latin-1 has control codes, from 0x80 on.
const WINDOWS_1252: &str = "€?‚ƒ„…†‡ˆ‰Š‹Œ?Ž??‘’“”•–—˜™š›œ?žŸ";
/// Enough for a whole FEN, tag or line of parameters.
const EXCERPT_CHARS: usize = 120;
/// So much of a file is looked at to tell whether it is text.
pub const HEAD_BYTES: usize = 512;
/// The advice for a file that is not what was expected.
pub const UNPACK: &str = "if it is compressed or an archive, unpack it first";
/// Where a tar archive says `ustar`.
const TAR_MARK_OFFSET: usize = 257;

/// Reads a whole file as [`decode`] does. The error names the file.
pub fn read(path: &Path, max_bytes: u64) -> Result<String, String> {
    decode(&read_bytes(path, max_bytes)?).map_err(|error| format!("{}: {error}", path.display()))
}

/// Reads a whole file, unless it is larger than `max_bytes`. The error names the file.
pub fn read_bytes(path: &Path, max_bytes: u64) -> Result<Vec<u8>, String> {
    let unreadable = |error| format!("cannot read {}: {error}", path.display());
    let too_large = || {
        format!(
            "{} is larger than the limit of {} MiB",
            path.display(),
            max_bytes as f64 / 1_048_576.0
        )
    };
    let file = File::open(path).map_err(unreadable)?;
    if file.metadata().map_err(unreadable)?.len() > max_bytes {
        return Err(too_large());
    }
    // Pipes and devices have no length to check in advance.
    let mut bytes = Vec::new();
    file.take(max_bytes.saturating_add(1)).read_to_end(&mut bytes).map_err(unreadable)?;
    if bytes.len() as u64 > max_bytes { Err(too_large()) } else { Ok(bytes) }
}

/// Turns UTF-8, UTF-16 or Windows-1252 into text with no byte-order marks, whose lines end in `\n`.
/// A NUL or another stray control code becomes a blank.
pub fn decode(bytes: &[u8]) -> Result<String, String> {
    let text = match utf16_unit(bytes) {
        Some(unit) => utf16(bytes, unit),
        None => utf8_or_latin1(bytes),
    };
    check_is_text(if is_utf16(bytes) { text.as_bytes() } else { bytes })?;
    let text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n");
    Ok(text.replace('\u{feff}', "").replace(|c| c < ' ' && c != '\n' && c != '\t', " "))
}

/// Looks at the first bytes of a file that is not in UTF-16.
pub fn check_is_text(bytes: &[u8]) -> Result<(), String> {
    let head = &bytes[..bytes.len().min(HEAD_BYTES)];
    // One in thirteen of a compressed file's bytes is such a code.
    let control_codes = head.iter().filter(|byte| matches!(byte, 0x01..=0x08 | 0x0e..=0x19));
    if head.get(TAR_MARK_OFFSET..).is_some_and(|rest| rest.starts_with(b"ustar"))
        && head.contains(&0)
    {
        Err("the file is a tar archive; unpack it, and any compressed files in it, first".into())
    } else if 50 * control_codes.count() > head.len() {
        Err(format!("the file is binary, not text; {UNPACK}"))
    } else {
        Ok(())
    }
}

/// Looks at the first bytes of a file.
pub fn is_utf16(head: &[u8]) -> bool {
    utf16_unit(head).is_some()
}

fn utf16_unit(head: &[u8]) -> Option<fn([u8; 2]) -> u16> {
    match head {
        [0xff, 0xfe, ..] | [1..=255, 0, 1..=255, 0, ..] => Some(u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=255, 0, 1..=255, ..] => Some(u16::from_be_bytes),
        _ => None,
    }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> String {
    String::from_utf16_lossy(
        &bytes.as_chunks().0.iter().map(|&pair| unit(pair)).collect::<Vec<_>>(),
    )
}

/// Reads as UTF-8 what is valid as such, and every other byte as Windows-1252, which extends Latin-1.
pub fn utf8_or_latin1(bytes: &[u8]) -> String {
    let latin1 =
        |&byte: &u8| WINDOWS_1252.chars().nth(usize::from(byte ^ 0x80)).unwrap_or(char::from(byte));
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text += chunk.valid();
        text.extend(chunk.invalid().iter().map(latin1));
    }
    text
}

/// A user's text, fit to quote in a one-line message. Characters that cannot be seen are spelt out,
/// and a long text loses its middle, since faults gather at the ends.
pub fn excerpt(text: &str) -> String {
    let shown = |text: &str| -> String {
        let is_plain = |c: char| matches!(c, ' '..='~');
        let spelt = |c: char| if is_plain(c) { c.into() } else { c.escape_debug().to_string() };
        text.chars().map(spelt).collect()
    };
    let (text, half) = (text.trim(), EXCERPT_CHARS / 2);
    match (text.char_indices().nth(half), text.char_indices().nth_back(half - 1)) {
        (Some((head, _)), Some((tail, _))) if head < tail => {
            format!("{}...{}", shown(&text[..head]), shown(&text[tail..]))
        }
        _ => shown(text),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_gives_the_same_text() {
        let clean = "Réti “1”\nb\n";
        let wide = |text: &str, bytes: fn(u16) -> [u8; 2]| {
            text.encode_utf16().flat_map(bytes).collect::<Vec<_>>()
        };
        for bytes in [
            "\u{feff}Réti “1”\r\nb\r\n".as_bytes(),
            b"R\xe9ti \x931\x94\rb\r",
            &wide(clean, u16::to_le_bytes),
            &wide(&format!("\u{feff}{clean}"), u16::to_le_bytes),
            &wide(&format!("\u{feff}{clean}"), u16::to_be_bytes),
        ] {
            assert_eq!(decode(bytes).as_deref(), Ok(clean));
        }
    }

    #[test]
    fn a_stray_nul_is_a_blank() {
        assert_eq!(decode(b"id one\0\nid two\0").as_deref(), Ok("id one \nid two "));
    }

    #[test]
    fn an_excerpt_shows_both_ends_and_what_cannot_be_seen() {
        let line = "aspiration.window, int, 15.0, 5.0, 60.0, 3.0, 0.002,";
        assert_eq!(excerpt(line), line);
        assert_eq!(excerpt("é\"\u{200b}\u{1b}"), r#"é"\u{200b}\u{1b}"#);
        let long = excerpt(&format!("start{}end,", "é".repeat(1000)));
        assert!(long.starts_with("start") && long.ends_with("end,") && long.chars().count() == 123);
    }

    #[test]
    fn what_is_not_text_or_too_large_is_refused() {
        assert!(decode(b"\x1f\x8b\x08\0").unwrap_err().contains("unpack it first"));
        let tar = [&b"games.pgn"[..], &[0; TAR_MARK_OFFSET - 9], b"ustar\0"].concat();
        assert!(decode(&tar).unwrap_err().contains("a tar archive; unpack"));
        assert!(decode(b"abc\0\0\x01").unwrap_err().contains("binary"));
        assert!(
            read(Path::new("Cargo.toml"), 10)
                .unwrap_err()
                .contains("Cargo.toml is larger than the limit")
        );
        assert!(read(Path::new("src"), 1 << 20).unwrap_err().starts_with("cannot read src"));
    }
}
