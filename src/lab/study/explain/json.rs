//! An explanation as JSON. Windows and scores in the tree are for the side to move at each node.

use super::account::Iteration;
use super::tree::{Entrance, Item, Visit, line_of};
use super::{Explanation, Side, line};
use crate::lab::output::Json;
use darkswitch::chess::{Move, Position};
use darkswitch::eval::{Breakdown, Family};
use darkswitch::search::Counter;

pub fn json(explanation: &Explanation) -> Json {
    let question = &explanation.question;
    let parting = explanation.parting.as_ref().map(|parting| {
        let path = explanation.sides[0].tree.path_to_parting().unwrap_or_default();
        Json::object()
            .with("iteration", path.get(1).map(|pass| pass.iteration))
            .with("line", Json::array(line::names(question.root(), &line_of(&path))))
            .with("switches", Json::array(&parting.switches))
    });
    Json::document(1)
        .with("fen", question.root().fen())
        .with("limits", Json::object().with("depth", question.depth).with("nodes", question.nodes))
        .with("parting", parting)
        .with("players", Json::array(explanation.sides.iter().map(|it| player(explanation, it))))
}

fn player(explanation: &Explanation, side: &Side) -> Json {
    let (root, account) = (explanation.question.root(), &side.account);
    let root_move = |&(mv, nodes): &(Move, u64)| {
        Json::object().with("move", line::name(root, Some(mv))).with("nodes", nodes)
    };
    let mut root_moves = account.root_nodes.clone();
    root_moves.sort_by_key(|&(_, nodes)| std::cmp::Reverse(nodes));
    let counter = |Counter { name, success, tries, successes }: &Counter| {
        let counter = Json::object().with("name", name).with("success", success);
        counter.with("tried", *tries).with("succeeded", *successes)
    };
    Json::object()
        .with("name", &side.name)
        .with("hash", &side.hash)
        .with("nodes", account.nodes)
        .with("nodes_kept", side.tree.kept_nodes())
        .with("result", iteration(root, account.result()))
        .with("iterations", Json::array(account.iterations().map(|it| iteration(root, it))))
        .with("root_moves", Json::array(root_moves.iter().map(root_move)))
        .with("heuristics", Json::array(account.counters.iter().map(counter)))
        .with("evaluation", evaluation(&account.evaluation))
        .with("why", explanation.why(side).map(Json::array))
        .with("other_line", explanation.rival_line(side).map(Json::array))
        .with("tree", visit(&side.tree))
}

fn iteration(root: &Position, iteration: &Iteration) -> Json {
    let pv = line::names(root, &iteration.pv);
    Json::object()
        .with("depth", iteration.depth)
        .with("move", pv.first())
        .with("score", iteration.score.0)
        .with("mate", iteration.score.mate_moves())
        .with("bound", format!("{:?}", iteration.bound).to_lowercase())
        .with("nodes", iteration.nodes)
        .with("pv", Json::array(&pv))
}

fn evaluation(terms: &Breakdown) -> Json {
    let term = |Family { name, sides: [white, black], total }: &Family| {
        Json::object()
            .with("name", name)
            .with("white", Json::array(white.iter().copied()))
            .with("black", Json::array(black.iter().copied()))
            .with("total", *total)
    };
    Json::object()
        .with("for_white", terms.total())
        .with("terms", Json::array(terms.families.iter().map(term)))
        .with("note", &terms.note)
}

fn visit(visit: &Visit) -> Json {
    let item = |item: &Item| match item {
        Item::Visit(child) => self::visit(child),
        Item::Parting => Json::object().with("parting", true),
        Item::Decision(decision) => Json::object()
            .with("switch", decision.heuristic())
            .with("succeeded", decision.succeeded)
            .with("about", decision.subject.map(|mv| line::name(&visit.position, Some(mv))))
            .with("sentence", &decision.sentence),
    };
    let entrance = match visit.entrance {
        Entrance::First(_) => "first",
        Entrance::Again(_) => "again",
        Entrance::InPlace => "in-place",
    };
    Json::object()
        .with("entrance", entrance)
        .with("name", &visit.name)
        .with("iteration", visit.iteration)
        .with("alpha", visit.alpha.0)
        .with("beta", visit.beta.0)
        .with("depth", visit.depth)
        .with("score", visit.score.map(|score| score.0))
        .with("kind", visit.score.map(|_| visit.kind().to_lowercase()))
        .with("nodes", visit.nodes)
        .with("left_out", visit.left_out)
        .with("folded", visit.is_folded)
        .with("items", Json::array(visit.items.iter().map(item)))
}
