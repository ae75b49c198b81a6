//! Writes games in PGN's export format.

use super::{Outcome, braced};
use darkswitch::chess::notation::san;
use darkswitch::chess::{Color, Ending, Game, Position, Score, Variant};
use darkswitch::personality::one_line;
use std::time::{SystemTime, UNIX_EPOCH};

const LINE_WIDTH: usize = 79;
const ROSTER: [&str; 7] = ["Event", "Site", "Date", "Round", "White", "Black", "Result"];
const SECONDS_A_DAY: u64 = 86_400;

/// One game, ending in a blank line. The seven required tags come first, then those that the start
/// position needs, then the rest of `tags`. `comments[i]` follows move `i`.
pub fn write(
    tags: &[(&str, String)],
    game: &Game,
    comments: &[String],
    outcome: Outcome,
) -> String {
    let given = |name: &str| tags.iter().find(|tag| tag.0 == name).map(|tag| tag.1.as_str());
    let required = |name| match name {
        "Result" => (name, outcome.to_string()),
        "Date" => (name, given(name).unwrap_or("????.??.??").to_string()),
        _ => (name, given(name).unwrap_or("?").to_string()),
    };
    let mut header = Vec::from(ROSTER.map(required));
    header.extend(setup(game.start(), given("Variant")));
    for tag in tags {
        if header.iter().all(|written| written.0 != tag.0) {
            header.push(tag.clone());
        }
    }
    assemble(&header, movetext(game, comments), outcome)
}

/// A game from exactly these tags, and the pieces of movetext between which a line may break.
fn assemble(
    tags: &[(&str, String)],
    movetext: impl Iterator<Item = String>,
    outcome: Outcome,
) -> String {
    let mut text = String::new();
    for (name, value) in tags {
        let value = one_line(value).replace('\\', "\\\\").replace('"', "\\\"");
        text.extend(["[", name, " \"", &value, "\"]\n"]);
    }
    text + "\n" + &wrap(movetext.chain([outcome.to_string()])) + "\n\n"
}

fn setup(start: &Position, variant: Option<&str>) -> Vec<(&'static str, String)> {
    let variant = match start.variant() {
        Variant::LosAlamos => Some("losalamos"),
        Variant::Chess => variant.or(start.needs_chess960().then_some("Chess960")),
    };
    let mut tags = Vec::new();
    if variant.is_some() || *start != Position::start(Variant::Chess) {
        tags.extend([("SetUp", "1".to_string()), ("FEN", start.fen())]);
    }
    tags.extend(variant.map(|name| ("Variant", name.to_string())));
    tags
}

fn movetext<'a>(game: &'a Game, comments: &'a [String]) -> impl Iterator<Item = String> + 'a {
    let comment = |ply: usize| {
        let text = comments.get(ply).filter(|text| !text.is_empty())?;
        Some(braced(&one_line(text)))
    };
    let plies = game.positions().iter().zip(game.moves()).enumerate();
    let moves = plies.flat_map(move |(ply, (position, &mv))| {
        let (number, name) = (position.fullmove_number(), san(position, mv));
        let numbered = match position.side_to_move() {
            Color::White => format!("{number}. {name}"),
            Color::Black if ply == 0 || comment(ply - 1).is_some() => format!("{number}... {name}"),
            Color::Black => name,
        };
        [Some(numbered), comment(ply)].into_iter().flatten()
    });
    moves.chain(game.moves().is_empty().then(|| comment(0)).flatten())
}

fn wrap(pieces: impl Iterator<Item = String>) -> String {
    let (mut text, mut line_start) = (String::new(), 0);
    for piece in pieces {
        if !text.is_empty() {
            let fits = text.len() - line_start + 1 + piece.len() <= LINE_WIDTH;
            text.push(if fits { ' ' } else { '\n' });
            line_start = if fits { line_start } else { text.len() };
        }
        text += &piece;
    }
    text
}

/// In pawns, or as a mate in so many plies: `+0.31`, `0.00`, `-M4`.
pub fn score(score: Score) -> String {
    let sign = ["-", "", "+"][(score.0.signum() + 1) as usize];
    match score.mate_plies() {
        Some(plies) => format!("{sign}M{}", plies.abs()),
        None => format!("{sign}{}.{:02}", score.0.abs() / 100, score.0.abs() % 100),
    }
}

/// In the words of other match runners, which scripts look for.
pub fn reason(ending: Ending) -> String {
    let cause = match ending {
        Ending::Checkmate { winner } => return format!("{} mates", winner.name()),
        Ending::Stalemate => "stalemate",
        Ending::Repetition => "3-fold repetition",
        Ending::FiftyMoves => "fifty moves rule",
        Ending::InsufficientMaterial => "insufficient mating material",
    };
    format!("Draw by {cause}")
}

/// As [`reason`], for a game that the referee ended.
pub fn adjudication(outcome: Outcome) -> String {
    match outcome {
        Outcome::Win(side) => format!("{} wins by adjudication", side.name()),
        _ => "Draw by adjudication".into(),
    }
}

/// `YYYY.MM.DD`, in UTC.
pub fn date(time: SystemTime) -> String {
    let mut days = seconds(time) / SECONDS_A_DAY;
    let (mut year, mut month) = (1970, 1);
    while days >= days_in_month(year, month) {
        days -= days_in_month(year, month);
        (year, month) = (year + month / 12, month % 12 + 1);
    }
    format!("{year}.{month:02}.{:02}", days + 1)
}

/// `YYYY-MM-DDTHH:MM:SS +0000`.
pub fn timestamp(time: SystemTime) -> String {
    let (day, seconds) = (date(time).replace('.', "-"), seconds(time) % SECONDS_A_DAY);
    format!("{day}T{:02}:{:02}:{:02} +0000", seconds / 3600, seconds / 60 % 60, seconds % 60)
}

fn seconds(time: SystemTime) -> u64 {
    time.duration_since(UNIX_EPOCH).unwrap_or_default().as_secs()
}

fn days_in_month(year: u64, month: u64) -> u64 {
    let is_leap = year.is_multiple_of(if year.is_multiple_of(100) { 400 } else { 4 });
    match month {
        2 => 28 + u64::from(is_leap),
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    }
}
