//! Words and figures for people, and users' text made harmless for the place where it is shown.

use std::time::Duration;

/// `1 game`, `2 games`.
pub fn count(number: u64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Rounds for printing, so that a tiny negative number does not show as `-0.00`.
pub fn tidy(value: f64, decimals: i32) -> f64 {
    (value * 10f64.powi(decimals)).round() / 10f64.powi(decimals) + 0.0
}

/// `+12.3% +/- 4.5`, or `+114% (+37 to +235)` if the interval is too lopsided for that. A `~` goes
/// first unless the figure `is_significant`.
pub fn with_interval(
    [value, low, high]: [f64; 3],
    decimals: usize,
    unit: &str,
    is_significant: bool,
) -> String {
    let mark = if is_significant { "" } else { "~" };
    let error = (high - low) / 2.0;
    let is_lopsided = ((high + low) / 2.0 - value).abs() > 0.15 * error;
    let hides_zero = (low..=high).contains(&0.0) && error < value.abs();
    let [value, low, high] = [value, low, high].map(|figure| tidy(figure, decimals as i32));
    if is_lopsided || hides_zero {
        let places = if error < 5.0 { decimals } else { 0 };
        format!("{mark}{value:+.decimals$}{unit} ({low:+.places$} to {high:+.places$})")
    } else {
        format!("{mark}{value:+.decimals$}{unit} +/- {error:.decimals$}")
    }
}

/// A figure for wherever the font is not a terminal's. There a `~` would read as a second minus sign.
pub fn typeset(figure: &str) -> String {
    let figure = figure.replace("+/-", "±");
    figure.strip_prefix('~').map(|rest| format!("{rest}\u{a0}n.s.")).unwrap_or(figure)
}

/// A length of time for people: `42s`, `3m05s`, `2h10m`.
pub fn duration(time: Duration) -> String {
    match time.as_secs() {
        seconds @ ..60 => format!("{seconds}s"),
        seconds @ ..3600 => format!("{}m{:02}s", seconds / 60, seconds % 60),
        seconds => format!("{}h{:02}m", seconds / 3600, seconds / 60 % 60),
    }
}

/// A word, quoted so that a POSIX shell takes it as it is. Every path or name in a printed command
/// goes through this.
pub fn shell_word(word: impl AsRef<std::ffi::OsStr>) -> String {
    let word = word.as_ref().to_string_lossy();
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "+,-./:=_@".contains(c);
    if !word.is_empty() && word.chars().all(is_plain) {
        word.into_owned()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

/// `darkswitch` with these arguments, as a shell would read it.
pub fn shell_line(words: &[impl AsRef<std::ffi::OsStr>]) -> String {
    words.iter().fold("darkswitch".to_owned(), |line, word| line + " " + &shell_word(word))
}

/// Text on one line that cannot steer a terminal. A control character is spelt as in JSON and TOML,
/// so a string of either keeps its meaning.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for next in text.chars() {
        let reorders_text = matches!(next, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if next.is_control() || reorders_text {
            shown += &format!("\\u{:04x}", u32::from(next));
        } else {
            shown.push(next);
        }
    }
    shown
}

/// An underscore within a word is plain already, and keys are full of them.
pub(super) fn markdown_inline(text: &str) -> String {
    let mut escaped = String::new();
    for next in printable(text).chars() {
        let opens_emphasis = next == '_' && !escaped.ends_with(char::is_alphanumeric);
        if opens_emphasis || "\\`*[]<>|~&$#".contains(next) {
            escaped.push('\\');
        }
        escaped.push(next);
    }
    escaped
}

/// Also escapes a start that would make the paragraph a list.
pub(super) fn markdown_paragraph(text: &str) -> String {
    let mut escaped = markdown_inline(text.trim());
    let digits = escaped.bytes().take_while(u8::is_ascii_digit).count();
    if escaped[digits..].starts_with(if digits == 0 { ['-', '+'] } else { ['.', ')'] }) {
        escaped.insert(digits, '\\');
    }
    escaped
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_word_stays_one_word_in_the_shell() {
        let line = super::shell_line(&["a+tt.probes=2", "it's $(x).toml", ""]);
        assert_eq!(line, r"darkswitch a+tt.probes=2 'it'\''s $(x).toml' ''");
    }
}
