//! What the comment after a move says of the search, in the forms that runners and sites write.
//!
//! Patterns are arrays even for one character: a `char` or a `&str` sets up a search for long texts,
//! which took a quarter of a report's time.

/// Larger figures are not believed, and their sums stay finite.
const MAX_FIGURE: f64 = 1e18;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct MoveComment {
    pub is_book: bool,
    /// With a mate in sight, engines race to their greatest depth, which then says little.
    pub sees_mate: bool,
    pub depth: Option<f64>,
    pub seconds: Option<f64>,
    pub nodes: Option<f64>,
    pub nodes_a_second: Option<f64>,
    /// The seconds left on the mover's clock.
    pub clock: Option<f64>,
}

impl MoveComment {
    pub fn read(text: &str) -> Self {
        let mut comment = Self::default();
        let text = without_engine_text(text);
        // CCRL and Arena begin with the expected move or line in parentheses.
        let after_line = text.strip_prefix('(').and_then(|rest| rest.split_once(')'));
        let text = after_line.map(|(_, rest)| rest).filter(|rest| !rest.is_empty()).unwrap_or(text);
        let unnamed = text.split(['[', '"']).next().unwrap_or_default();
        let mut unnamed = unnamed.split([',']).take_while(|field| !field.contains(['=']));
        comment.read_head(unnamed.next().unwrap_or_default());
        // Some runners give the time a field of its own: `+0.31/14, 0.212s`.
        let is_time = |field: &&str| field.ends_with('s') || field.contains([':']);
        let mut times = unnamed.map(str::trim).filter(is_time);
        comment.seconds = comment.seconds.or_else(|| times.find_map(seconds));
        // A quoted value is the engine's own text.
        let unquoted = text.split(['"']).step_by(2);
        for (key, value) in
            unquoted.clone().flat_map(|part| part.split([','])).flat_map(assignments)
        {
            comment.read_field(key, value);
        }
        let bracketed = unquoted.flat_map(|part| part.split(['[']).skip(1));
        for command in bracketed.filter_map(|rest| rest.strip_prefix('%')) {
            comment.read_command(command.split(']').next().unwrap_or_default());
        }
        comment
    }

    /// Whether it tells of a search. CCRL's `+0.00/1 0s` is how its programs mark a book move.
    pub fn is_search(&self) -> bool {
        !self.is_book
            && (self.nodes.is_some()
                || self.depth.is_some_and(|depth| depth > 1.0)
                || self.seconds.is_some_and(|seconds| seconds > 0.0))
    }

    /// The figures that have no names.
    fn read_head(&mut self, head: &str) {
        let mut words = head.split_whitespace();
        let [first, second, third, fourth] = [(); 4].map(|()| words.next().unwrap_or_default());
        let (score, depth) = first.split_once(['/']).unwrap_or((first, ""));
        let name = score.trim_matches(['(', ')']);
        if name.eq_ignore_ascii_case("book") || name == "B" && third.is_empty() {
            self.is_book = true;
        } else if !is_score(score) {
            // cutechess writes the time alone for an engine that gave no score.
            self.seconds = first.ends_with('s').then(|| seconds(first)).flatten();
        } else if let Some(depth) = number(depth.split(['/']).next().unwrap_or_default()) {
            // Nearly everyone: `+0.31/14 0.212s`.
            self.depth = Some(depth);
            self.seconds = seconds(second);
            self.sees_mate = is_mate(score);
        } else if let Some((depth, _seldepth)) = second.split_once('/') {
            // OpenBench: `+0.31 14/22 212 20000`.
            self.depth = number(depth);
            self.nodes = number(fourth);
            self.seconds = number(third).map(|milliseconds| milliseconds / 1e3);
            self.sees_mate = is_mate(score);
        }
    }

    /// `n=20000` of fastchess, and TCEC's `d=30, mt=12345, s=1500000, wv=0.31`.
    fn read_field(&mut self, key: &str, value: &str) {
        let word = value.split_whitespace().next().unwrap_or_default();
        match key {
            "n" => self.nodes = number(word),
            "d" => self.depth = number(word),
            "wv" | "ev" => self.sees_mate = is_mate(word),
            "mt" => {
                self.seconds =
                    number(word).map(|milliseconds| milliseconds / 1e3).or_else(|| seconds(word))
            }
            "nps" | "s" => {
                let unit = value[word.len()..].trim_start().chars().next();
                let scale = unit.map_or(1.0, |prefix| if prefix == 'k' { 1e3 } else { 1.0 });
                self.nodes_a_second =
                    number(word).map(|speed| speed * scale).filter(|&speed| speed > 0.0);
            }
            _ => {}
        }
    }

    /// `[%eval 0.31,14]`, `[%emt 0:00:09]` and `[%clk 0:02:51]`, of lichess and ChessBase.
    fn read_command(&mut self, command: &str) {
        match command.trim().split_once(' ').map(|(name, value)| (name, value.trim())) {
            Some(("eval", value)) => {
                self.sees_mate |= is_mate(value);
                self.depth = self.depth.or(value.split(',').nth(1).and_then(number));
            }
            Some(("emt", value)) => self.seconds = seconds(value),
            Some(("clk", value)) => self.clock = seconds(value),
            _ => {}
        }
    }
}

/// OpenBench ends a comment with `line=` and whatever the engine said, in no quotes.
fn without_engine_text(text: &str) -> &str {
    let start = |(at, _): (usize, _)| {
        let before = text[..at].strip_suffix("line")?;
        let is_key = before.is_empty() || before.ends_with([' ', ',']);
        (is_key && !text[at + 1..].starts_with('"')).then_some(before)
    };
    text.match_indices(['=']).find_map(start).unwrap_or(text)
}

/// Each `key=value` of a field. A value runs on to the field's end, as it may have a unit.
fn assignments(field: &str) -> impl Iterator<Item = (&str, &str)> {
    field.match_indices(['=']).map(|(at, _)| {
        (field[..at].rsplit([' ']).next().unwrap_or_default(), field[at + 1..].trim_start())
    })
}

fn number(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number| (0.0..MAX_FIGURE).contains(number))
}

fn is_score(text: &str) -> bool {
    number(text.trim_start_matches(['+', '-', 'M', '#'])).is_some()
}

fn is_mate(score: &str) -> bool {
    score.contains(['M', '#'])
}

/// `0.212s`, `212ms`, `9`, `1:05` or `0:01:05.3`.
pub fn seconds(text: &str) -> Option<f64> {
    if let Some(milliseconds) = text.strip_suffix("ms") {
        return Some(number(milliseconds)? / 1e3);
    }
    let mut parts = text.trim_end_matches('s').splitn(3, [':']);
    parts.try_fold(0.0, |total, part| Some(60.0 * total + number(part)?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_forms_are_read() {
        let (depth, time, nodes) = (Some(20.0), Some(2.0), Some(4000.0));
        for (text, expected) in [
            ("+0.30/20 2.0s, White wins by adjudication", [depth, time, None]),
            ("-0.30/20 2.000s, tl=9.1s, n=4000, sd=31, pv=\"e8=Q n=1\"", [depth, time, nodes]),
            ("+0.30/20, 2.000s", [depth, time, None]),
            ("+0.30/20,2000ms, n=4000, White mates", [depth, time, nodes]),
            ("+0.30, 2.0s", [None, time, None]),
            ("+0.30/20, line=raw=31 d=7, 9s, n=5 [%emt 0:09]", [depth, None, None]),
            ("+0.30/20 2s, n=4000, line=say \"d=7\" mt=1", [depth, time, nodes]),
            ("+0.30/20 2s, line=\"d=7 [%emt 0:09]\", n=4000", [depth, time, nodes]),
            ("2.0s", [None, time, None]),
            ("30/20 2000ms", [depth, time, None]),
            ("+0.30 20/31 2000 4000", [depth, time, nodes]),
            ("(Nc3) +0.30/20 2s", [depth, time, None]),
            ("(e2-e4 e7-e5, Ng1-f3) 0.30/20 2", [depth, time, None]),
            ("+0.30/20 0:02", [depth, time, None]),
            (
                "d=20, sd=31, mt=2000, tl=9000, s=2000, n=4000, pv=e4, wv=0.30,",
                [depth, time, nodes],
            ),
            ("ev=0.30, d=20, pd=e5, mt=00:00:02, s=2 kN/s, n=4000", [depth, time, nodes]),
            ("[%eval 30,20] [%emt 0:00:02]", [depth, time, None]),
            ("[%eval 0.3] [%clk 0:03:00]", [None; 3]),
            ("a/b is good for 2 reasons", [None; 3]),
            ("1/2-1/2 was offered", [None; 3]),
        ] {
            let comment = MoveComment::read(text);
            assert_eq!([comment.depth, comment.seconds, comment.nodes], expected, "{text}");
        }
        assert_eq!(MoveComment::read("d=9, s=2 kN/s").nodes_a_second, Some(2000.0));
    }

    #[test]
    fn book_moves_and_mates_are_marked() {
        for text in ["book", "Book", "book, mb=+0+0+0+0+0,", "B 0", "B/0 0", "(book)"] {
            assert!(MoveComment::read(text).is_book, "{text}");
        }
        for text in ["+M5/245 1s", "-M4 245/9 1 1", "[%eval #-3,99]", "d=99, wv=M12"] {
            assert!(MoveComment::read(text).sees_mate, "{text}");
        }
    }
}
