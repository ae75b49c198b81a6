use std::path::Path;
use std::time::Duration;

use darkswitch::chess::notation::epd;

use super::attempt::Doubt;
use super::transcript::Transcript;
use super::*;
use crate::lab::games::process::{Go, Info, Reply};

/// White mates in two with Kb6 or Kc7.
const BOARD: &str = "k7/8/2K5/8/8/8/8/7R w - -";

fn parse(operations: &str) -> Result<Problem, String> {
    Problem::new(&epd::parse(&format!("{BOARD} {operations}"))?[0])
}

/// The attempt of an engine that sends these `info` lines and then plays the last one's move.
fn attempt(problem: &Problem, go: Go, lines: &[&str]) -> Attempt {
    let mut transcript = Transcript::default();
    lines.iter().for_each(|line| transcript.add(Duration::ZERO, &Info::parse(line)));
    let Info { depth, score, nodes, pv, .. } = Info::parse(lines.last().unwrap());
    let best = problem.position.parse_uci(&pv[..4]);
    let line = transcript.finish(&Reply { best, score, depth, nodes, elapsed: Duration::ZERO });
    transcript::judge(problem, &go, &line).unwrap()
}

#[test]
fn every_kind_of_answer_is_judged() {
    for (operations, line, solved) in [
        ("bm Kb6 Kc7;", "cp 9 pv c6c7", true),
        ("bm Kb6,Kc7;", "cp 9 pv h1h8", false),
        ("am Rh8+;", "cp 9 pv h1h2", true),
        ("am Rh8+; bm Kb6;", "cp 9 pv h1h2", false),
        ("id \"no answer\";", "cp 9 pv h1h8", false),
        ("am Rh8;", "cp 9 pv h1h8", false),
        ("dm 2;", "mate 2 pv c6b6", true),
        ("bm #2;", "mate 3 pv c6b6", false),
        ("bm #-2;", "mate 2 pv c6b6", false),
        ("bm #-2;", "mate -2 pv c6b6", true),
        ("bm bm Kc6-b6; ce +M2;", "mate 2 pv c6c7", true),
    ] {
        let attempt = attempt(
            &parse(operations).unwrap(),
            Go::default(),
            &[&format!("depth 4 score {line}")],
        );
        assert_eq!(attempt.is_solved(), solved, "{operations} {line}");
    }
}

#[test]
fn a_record_without_a_sound_answer_is_refused() {
    for (operations, reason) in [("bm Kb7;", "bm: `Kb7` is not legal"), ("dm two;", "`two` is not")]
    {
        assert!(parse(operations).unwrap_err().contains(reason), "{operations}");
    }
}

#[test]
fn points_come_from_either_form_and_plain_comments_give_none() {
    let points = |comments: &str| {
        let problem = parse(&format!("bm Kb6; {comments}")).unwrap();
        (problem.points_for(problem.position.parse_uci("h1h8").unwrap()), problem.most_points())
    };
    assert_eq!(points(r#"c0 "Kb6=10, Rh8+=3";"#), (3, 10));
    assert_eq!(points(r#"c8 "10 4"; c9 "c6b6 h1h8";"#), (4, 10));
    assert_eq!(points(r#"c0 "score=10, they say"; c9 "1-0";"#), (0, 0));
}

#[test]
fn claimed_mates_are_checked() {
    let doubts = |known, line| {
        attempt(&parse(known).unwrap(), Go::default(), &[&format!("depth 4 score {line}")]).doubts
    };
    assert_eq!(doubts("dm 2", "mate 2 pv c6b6 a8b8 h1h8"), []);
    assert_eq!(
        doubts("dm 3", "mate 2 pv c6b6 a8b8 h1h8"),
        [Doubt::Shorter { claimed: 2, known: 3 }]
    );
    assert_eq!(
        doubts("dm -2", "mate 2 pv c6b6 a8b8 h1h8"),
        [Doubt::WrongSide { claimed: 2, known: -2 }]
    );
    assert_eq!(doubts("dm 2", "mate 3 pv c6b6 a8b8 h1h8"), [Doubt::BadLine { claimed: 3 }]);
    for line in ["mate 2 pv c6b6", "mate 2 pv c6b6 a8b8 h1h7", "mate 2 pv c6b6 a8a7 h1h8"] {
        assert_eq!(doubts("bm Kb6", line), [Doubt::BadLine { claimed: 2 }], "{line}");
    }
}

#[test]
fn changes_of_mind_and_growth_are_counted_by_depth() {
    let problems = [parse("bm Kb6;").unwrap()];
    let lines = [
        "depth 1 score cp 1 nodes 10 pv c6b6",
        "depth 2 score cp 1 nodes 20 pv h1h2",
        "depth 2 multipv 2 score cp 0 nodes 25 pv h1h3",
        "depth 3 score cp 1 nodes 50 pv h1h2",
        "depth 3 score cp 2 nodes 60 pv c6b6",
        "depth 4 score cp 2 nodes 180 pv c6b6",
    ];
    let summary = |go| Summary::new(&problems, &[attempt(&problems[0], go, &lines)]);
    let whole = summary(Go { depth: Some(4), ..Go::default() });
    let changes: Vec<_> = whole
        .by_depth
        .iter()
        .map(|(&depth, at)| (depth, at.best_changes, at.fresh_bests))
        .collect();
    assert_eq!(changes, [(2, 1, 1), (3, 1, 0), (4, 0, 0)]);
    assert_eq!((whole.branching_factor(), whole.mean_nodes_to_solution()), (Some(3.0), Some(60.0)));
    assert_eq!(summary(Go { nodes: Some(180), ..Go::default() }).by_depth.len(), 2);
}

#[test]
fn differences_are_ranked_and_their_commands_are_safe_for_a_shell() {
    let problems = ["same", "won", "level", "move"].map(|id| parse(&format!("id {id};")).unwrap());
    let entry = |lines: [&str; 4]| {
        let search =
            |line| attempt(&problems[0], Go::default(), &[&format!("depth 4 score {line}")]);
        Entry {
            name: String::new(),
            attempts: lines.map(search).into(),
            summary: Summary::default(),
        }
    };
    let entries = [
        entry(["cp 9 pv c6b6", "cp 900 pv c6b6", "cp 0 pv c6b6", "cp 9 pv c6b6"]),
        entry(["cp 9 pv c6b6", "mate 9 pv c6b6", "cp 150 pv c6b6", "cp 9 pv c6c7"]),
    ];
    let found = differences::greatest(&problems, &entries, 10);
    assert!(found.iter().map(|it| &it.problem.id).eq(["level", "move", "won"]));

    let command = |go| found[0].command(&["a+tt.probes=2".into(), "it's $HOME.toml".into()], &go);
    let start =
        format!(r"darkswitch explain a+tt.probes=2 'it'\''s $HOME.toml' --fen '{BOARD} 0 1'");
    assert_eq!(command(Go { nodes: Some(50), ..Go::default() }), format!("{start} --nodes 50"));
    let by_time = Go { movetime: Some(Duration::from_secs(1)), ..Go::default() };
    assert_eq!(command(by_time), format!("{start} --depth 4"));
}

#[test]
#[ignore = "needs the public suites in DARKSWITCH_DATA"]
fn the_public_suites_read_as_they_are() {
    let folder = Path::new(&std::env::var_os("DARKSWITCH_DATA").unwrap()).join("suites");
    for (name, positions, mates, points) in [
        ("wac", 300, 0, 0),
        ("ecm", 879, 0, 0),
        ("wcs", 1001, 0, 0),
        ("bratko-kopec", 24, 0, 0),
        ("sts", 1500, 0, 15_000),
        ("null-move", 5, 0, 0),
        ("zugzwang", 30, 0, 0),
        ("mate-in-2", 880, 880, 0),
        ("mates2000", 2000, 2000, 0),
    ] {
        let problems =
            Suite::read(&folder.join(format!("{name}.epd")), true, false).unwrap().problems;
        let known_mates = problems.iter().filter(|problem| problem.mate.is_some()).count();
        let most_points: u32 = problems.iter().map(Problem::most_points).sum();
        assert_eq!(
            (problems.len(), known_mates, most_points),
            (positions, mates, points),
            "{name}"
        );
    }
}
