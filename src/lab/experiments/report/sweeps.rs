//! The pairs that one player won twice. The opening cannot explain them, so the first move on which
//! their two games part is the best place to look for a real difference between the players.

use std::collections::HashMap;

use darkswitch::chess::Color;

use super::played::Played;
use crate::lab::games::pgn::{Outcome, PgnGame};
use crate::lab::output::html::ViewedGame;
use crate::lab::output::{Json, Table, steps};

/// Of the decisive games that wait for their partners, and of the pairs that are listed.
const MAX_KEPT: usize = 1000;
/// The pairs whose games a page holds. Each takes about 40 kB.
pub const MAX_VIEWED: usize = 20;

pub struct Sweep {
    round: String,
    winner: usize,
    /// Such as `14...`.
    move_number: String,
    /// What the winner and the loser played there.
    moves: [String; 2],
    /// The plies that the two games share.
    shared_plies: usize,
    /// Only the first few pairs keep their games.
    games: Vec<PgnGame>,
}

#[derive(Default)]
pub struct Sweeps {
    /// By the identity of the game.
    waiting: HashMap<u64, PgnGame>,
    listed: Vec<Sweep>,
    pub count: u64,
}

impl Sweeps {
    pub fn remember(&mut self, played: &Played, game: &PgnGame) {
        let has_room = self.waiting.len() < MAX_KEPT && self.listed.len() < MAX_KEPT;
        if let Some(identity) = played.identity().filter(|_| has_room && played.half_points[0] != 1)
        {
            self.waiting.insert(identity, game.clone());
        }
    }

    pub fn add_pair(&mut self, pair: [Played; 2], is_new: bool) {
        let games = pair.map(|played| self.waiting.remove(&played.identity()?));
        let [one, other] = pair.map(|played| played.first_half_points());
        if is_new && one == other && one != 1 {
            self.count += 1;
            let [Some(first), Some(second)] = games else { return };
            let winner = pair[0].players[usize::from(pair[0].half_points[1] == 2)];
            let sweep = Sweep::of([&first, &second], pair[0].players, winner);
            let games =
                if self.listed.len() < MAX_VIEWED { vec![first, second] } else { Vec::new() };
            self.listed.extend(sweep.map(|sweep| Sweep { games, ..sweep }));
        }
    }

    /// At most `most` of them.
    pub fn table(&self, names: &[String], most: usize) -> Option<Table> {
        let row = |Sweep { round, winner, move_number, moves, .. }: &Sweep| {
            let [winners, losers] = moves.each_ref().map(|mv| format!("{move_number} {mv}"));
            [round.clone(), names[*winner].clone(), winners, losers]
        };
        let table = Table::new(["Round", "Won twice by", "Who played", "Where the other played"]);
        let table = table.text_columns(0..4).with_rows(self.listed.iter().take(most).map(row));
        (!self.listed.is_empty()).then_some(table)
    }

    /// Each game opens on the move where it parts from the other of its pair.
    pub fn viewed(&self, names: &[String]) -> Vec<ViewedGame> {
        let view = |sweep: &Sweep, record: &PgnGame| {
            let mut steps = steps::of_game(&record.game().ok()?);
            for (step, token) in steps[1..].iter_mut().zip(&record.moves) {
                step.note.clone_from(&token.comment);
            }
            let opens_at = sweep.shared_plies + 1;
            let [winners, losers] = &sweep.moves;
            let (winner, note) = (&names[sweep.winner], &mut steps[opens_at].note);
            *note = format!(
                "The games part here: {winner} played {winners}, and the other {losers}. {note}"
            );
            let side = if record.outcome == Outcome::Win(Color::White) { "White" } else { "Black" };
            let title = format!("Round {}: {winner} wins as {side}", sweep.round);
            Some(ViewedGame { title, steps, opens_at })
        };
        let games =
            self.listed.iter().flat_map(|sweep| sweep.games.iter().map(move |it| (sweep, it)));
        games.filter_map(|(sweep, record)| view(sweep, record)).collect()
    }

    pub fn json(&self, names: &[String]) -> Json {
        Json::array(self.listed.iter().map(
            |Sweep { round, winner, move_number, moves, .. }| {
                let json = Json::object().with("round", round).with("winner", &names[*winner]);
                json.with("move", move_number)
                    .with("winner_played", &moves[0])
                    .with("loser_played", &moves[1])
            },
        ))
    }
}

impl Sweep {
    /// `players` are White and Black of the first game.
    fn of([first, second]: [&PgnGame; 2], players: [usize; 2], winner: usize) -> Option<Self> {
        let moves = first.moves.iter().zip(&second.moves).map(|(a, b)| [&a.text, &b.text]);
        let (shared_plies, moves) = moves.enumerate().find(|(_, [one, other])| one != other)?;
        let fields: Vec<&str> = first.tag("FEN").unwrap_or_default().split_whitespace().collect();
        let first_move = fields.get(5).and_then(|number| number.parse::<u32>().ok()).unwrap_or(1);
        let ply = shared_plies + usize::from(fields.get(1) == Some(&"b"));
        let mut moves = moves.map(|mv| mv.to_string());
        if players[ply % 2] != winner {
            moves.reverse();
        }
        let move_number = format!("{}{}", first_move as usize + ply / 2, [".", "..."][ply % 2]);
        Some(Self {
            round: first.tag("Round").unwrap_or("?").to_owned(),
            winner,
            move_number,
            moves,
            shared_plies,
            games: Vec::new(),
        })
    }
}
