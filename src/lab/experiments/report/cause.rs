//! How a game ended, from the words of whichever program recorded it.

use crate::lab::games::pgn::PgnGame;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cause {
    Checkmate,
    Adjudication,
    Resignation,
    Agreement,
    Repetition,
    FiftyMoves,
    Stalemate,
    InsufficientMaterial,
    Time,
    IllegalMove,
    Disconnection,
    Stall,
    Unstated,
}

/// Each begins a word. The earliest in a reason decides: what follows may quote an engine.
const TELLTALES: [(Cause, &[&str]); 12] = [
    (Cause::Checkmate, &["mates", "mated", "checkmate"]),
    (Cause::Adjudication, &["adjudicat", "tcec", "syzygy", "tablebase", "tb position"]),
    (Cause::Resignation, &["resign"]),
    (Cause::Agreement, &["agree"]),
    (Cause::Repetition, &["repetition", "3-fold", "threefold", "three-fold"]),
    (Cause::FiftyMoves, &["fifty", "50 move", "50-move"]),
    (Cause::Stalemate, &["stalemate"]),
    (Cause::InsufficientMaterial, &["insufficient"]),
    (Cause::Time, &["on time", "timeout", "time forfeit", "out of time", "flag fell"]),
    (Cause::IllegalMove, &["illegal", "rules infraction", "invalid move"]),
    (Cause::Disconnection, &["disconnect", "abandon", "crash", "exited", "left the game"]),
    (Cause::Stall, &["stall"]),
];

impl Cause {
    pub fn name(self) -> &'static str {
        match self {
            Self::Checkmate => "checkmate",
            Self::Adjudication => "adjudication",
            Self::Resignation => "resignation",
            Self::Agreement => "agreement",
            Self::Repetition => "repetition",
            Self::FiftyMoves => "fifty moves",
            Self::Stalemate => "stalemate",
            Self::InsufficientMaterial => "insufficient material",
            Self::Time => "time",
            Self::IllegalMove => "illegal move",
            Self::Disconnection => "disconnection",
            Self::Stall => "stall",
            Self::Unstated => "unstated",
        }
    }

    pub fn is_forfeit(self) -> bool {
        matches!(self, Self::Time | Self::IllegalMove | Self::Disconnection | Self::Stall)
    }

    pub fn of(game: &PgnGame) -> Self {
        let last = game.moves.last();
        let closing = last.map_or(&game.comment, |token| &token.comment);
        let names = ["White", "Black"].map(|side| game.tag(side).unwrap_or_default());
        let told = |text: &str| Self::told(text, names);
        // An annotator writes "Checkmate is now unavoidable" before a player resigns.
        let commented = told(closing).filter(|_| !closing.contains(" was best"));
        let tagged = ["TerminationDetails", "Termination"].map(|tag| game.tag(tag).and_then(told));
        let mated = last.is_some_and(|token| token.text.ends_with('#')).then_some(Self::Checkmate);
        commented.or(tagged[0]).or(tagged[1]).or(mated).unwrap_or(Self::Unstated)
    }

    /// Some sites begin the reason with a player's name, which tells nothing.
    fn told(reason: &str, names: [&str; 2]) -> Option<Self> {
        let after_name = names.iter().find_map(|name| reason.strip_prefix(name)?.strip_prefix(' '));
        let text = after_name.unwrap_or(reason).to_ascii_lowercase();
        let find = |word: &&str| {
            let mut starts = text.match_indices(*word).map(|(start, _)| start);
            starts.find(|&start| !text[..start].ends_with(char::is_alphanumeric))
        };
        let earliest =
            |&(cause, words): &(Self, &[&str])| Some((words.iter().filter_map(find).min()?, cause));
        TELLTALES.iter().filter_map(earliest).min().map(|(_, cause)| cause)
    }
}
