//! An explanation as the one JSON value from which a page's scripts draw everything.

use super::tables::{Extent, Section};
use super::tree::{Entrance, Item, Visit};
use super::{Explanation, Side, line};
use crate::lab::output::{Json, steps};
use darkswitch::chess::{Piece, Position};
use std::collections::HashMap;

/// Stands among a visit's items for the place where the players part.
const PARTING: i32 = -1;

pub fn page_data(explanation: &Explanation) -> Json {
    let (question, mut decisions) = (&explanation.question, Decisions::default());
    let root = question.root();
    let mut player = |(letter, side): (&str, &Side)| {
        Json::object()
            .with("letter", letter)
            .with("name", &side.name)
            .with("result", explanation.result_in_words(side))
            .with("pv", Json::array(line::names(root, &side.account.pv())))
            .with("why", explanation.why(side).map(Json::array))
            .with("kept", side.tree.kept_nodes())
            .with("parting", explanation.parting_step(letter, side).map(Json::array))
            .with("otherLine", explanation.rival_line(side).map(Json::array))
            .with("tree", decisions.visit(&side.tree, root, false))
    };
    let players = Json::array(explanation.lettered().map(&mut player));
    let section = |Section { heading, rows, text_columns, note }| {
        Json::object()
            .with("heading", heading)
            .with("rows", Json::array(rows.into_iter().map(Json::array)))
            .with("textColumns", Json::array(text_columns))
            .with("note", note)
    };
    let sections = explanation.sections(Extent { pv_plies: 12, root_moves: 16 });
    Json::object()
        .with("fen", root.fen())
        .with("conditions", explanation.conditions())
        .with("command", &explanation.command)
        .with("line", question.whole_line().map(|line| Json::array(line::names(root, &line))))
        .with("iteration", question.iteration)
        .with("visit", question.visit.as_ref())
        .with("parting", explanation.parting_in_words())
        .with("sections", Json::array(sections.into_iter().map(section)))
        .with("players", players)
        .with("decisions", Json::Array(decisions.listed))
}

/// Each different decision stands on the page once, and visits refer to it by its place.
#[derive(Default)]
struct Decisions {
    places: HashMap<String, usize>,
    listed: Vec<Json>,
}

impl Decisions {
    fn place(&mut self, decision: Json) -> usize {
        *self.places.entry(decision.to_string()).or_insert_with(|| {
            self.listed.push(decision);
            self.listed.len() - 1
        })
    }

    /// The array that `Visit` in model.js reads.
    fn visit(&mut self, visit: &Visit, outer: &Position, is_best: bool) -> Json {
        let (position, best) = (&visit.position, visit.best());
        let item = |item: &Item| match item {
            Item::Parting => PARTING.into(),
            Item::Visit(child) => {
                self.visit(child, position, best.is_some_and(|best| std::ptr::eq(best, &**child)))
            }
            Item::Decision(it) => {
                let subject =
                    it.subject.map(|mv| line::name(position, Some(mv))).unwrap_or_default();
                let flags = bits([it.succeeded, it.drops_moves(), it.cuts()]).into();
                let fields =
                    vec![it.heuristic().into(), flags, subject.into(), (&it.sentence).into()];
                self.place(Json::Array(fields)).into()
            }
        };
        let items = Json::array(visit.items.iter().map(item));
        let is_again = matches!(visit.entrance, Entrance::Again(_));
        let flags = bits([is_again, visit.mv().is_none(), visit.is_folded, is_best]);
        let arrow = visit.mv().flatten().map(steps::arrow);
        let mut fields =
            vec![(&visit.name).into(), flags.into(), visit.iteration.into(), visit.depth.into()];
        fields.extend([
            visit.alpha.0.into(),
            visit.beta.0.into(),
            visit.score.map(|it| it.0).into(),
        ]);
        fields.extend([visit.nodes.into(), visit.left_out.into()]);
        fields.extend([(arrow.unwrap_or_default() + &changes(outer, position)).into(), items]);
        fields.extend(unsearched(visit).map(Json::from));
        Json::Array(fields)
    }
}

fn bits<const N: usize>(flags: [bool; N]) -> u8 {
    flags.iter().rev().fold(0, |bits, &flag| bits << 1 | u8::from(flag))
}

/// Each square that differs, with the letter of what now stands on it, such as `g1.f3N`.
fn changes(before: &Position, after: &Position) -> String {
    let changed =
        after.variant().board().into_iter().filter(|&it| before.piece_on(it) != after.piece_on(it));
    changed
        .map(|square| format!("{square}{}", after.piece_on(square).map_or('.', Piece::letter)))
        .collect()
}

/// The legal moves that have no visit, where the page has room for them: at whole nodes above the
/// horizon that searched something.
fn unsearched(visit: &Visit) -> Option<String> {
    let is_listed = !visit.is_folded && visit.depth > 0 && visit.children().next().is_some();
    let moves = is_listed.then(|| visit.position.legal_moves())?.into_iter().map(Some);
    let moves = moves.filter(|&mv| visit.children().all(|child| child.mv() != Some(mv)));
    Some(moves.map(|mv| line::name(&visit.position, mv)).collect::<Vec<_>>().join(" "))
}
