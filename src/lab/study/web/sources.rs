//! The program of the page's module. The library comes from the forge, and the rest from here.

use super::Roster;
use darkswitch::forge::{BuildRequest, Source};
use darkswitch::personality::network::Shape;

macro_rules! laboratory {
    ($($path:literal,)*) => {
        &[$((concat!("lab/", $path, ".rs"), include_str!(concat!("../../", $path, ".rs")))),*]
    };
}

/// The files that are compiled once more. They may use only each other and the library, and
/// `module/main.rs` declares the folders that they stand in.
const PORTABLE: &[(&str, &str)] = laboratory![
    "games/openings/balance",
    "games/openings/book",
    "games/openings/generator",
    "games/openings/mod",
    "games/openings/polyglot",
    "games/pgn/writer",
    "games/referee/adjudication",
    "games/stats/mod",
    "games/stats/ratings",
    "games/stats/sprt",
    "output/json",
    "output/steps",
    "output/text",
    "study/explain/account",
    "study/explain/line",
    "study/explain/mod",
    "study/explain/page_data",
    "study/explain/parting",
    "study/explain/question",
    "study/explain/tables",
    "study/explain/tracer",
    "study/explain/tree",
    "study/explain/verdict",
    "study/phrases",
    "study/web/module/contest",
    "study/web/module/explaining",
    "study/web/module/mod",
    "study/web/module/players",
    "study/web/module/playing",
    "study/web/module/request",
    "study/web/module/structure",
];

/// The module depends on the personalities only through the shapes of their networks.
pub fn module_request(source: Source<'static>, roster: &Roster) -> BuildRequest {
    let or_network = |rest, shape: &Shape| {
        let Shape { hidden, mirrored, king_buckets, output_buckets } = shape;
        format!(
            "OrNetwork<{rest}, {hidden}, {mirrored}, {output_buckets}, {}>",
            king_buckets.count()
        )
    };
    let evaluator = roster.shapes.iter().fold("AnyFormula".to_owned(), or_network);
    let evaluator = format!("type ChessEvaluator = {evaluator};\n");
    let own = [("main.rs", include_str!("module/main.rs")), ("evaluator.rs", &evaluator)];
    let files = PORTABLE.iter().chain(&own).map(|&(path, text)| (path.into(), text.into()));
    BuildRequest::module(source, files.collect())
}
