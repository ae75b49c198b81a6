use darkswitch::chess::notation::epd;

use super::attempt::Doubt;
use super::*;
use crate::lab::process::{Info, Reply};

/// White mates in two with Kb6 or Kc7.
const BOARD: &str = "k7/8/2K5/8/8/8/8/7R w - -";

fn parse(operations: &str) -> Result<Problem, String> {
    Problem::new(&epd::parse(&format!("{BOARD} {operations}"))?[0])
}

/// The attempt of an engine that sends these `info` lines and then plays the last one's move.
fn attempt(problem: &Problem, go: Go, lines: &[&str]) -> Attempt {
    let mut observer = Observer::new(problem);
    lines.iter().for_each(|line| observer.note(&Info::parse(line)));
    let Info { depth, score, nodes, pv, .. } = Info::parse(lines.last().unwrap());
    let best = problem.position.parse_uci(&pv[..4]);
    observer.conclude(&Reply { best, score, depth, nodes, elapsed: Duration::ZERO }, &go)
}

#[test]
fn every_kind_of_answer_is_judged() {
    for (operations, line, solved) in [
        ("bm Kb6 Kc7;", "cp 9 pv c6c7", true),
        ("bm Kb6,Kc7;", "cp 9 pv h1h8", false),
        ("am Rh8+;", "cp 9 pv h1h2", true),
        ("am Rh8+; bm Kb6;", "cp 9 pv h1h2", false),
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
    for (operations, reason) in [
        ("id \"x\";", "no `bm`"),
        ("bm Kb7;", "bm: `Kb7` is not legal"),
        ("dm two;", "`two` is not"),
    ] {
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

#[cfg(unix)]
#[test]
fn an_engine_that_dies_loses_one_position_unless_it_always_does() {
    use std::os::unix::fs::PermissionsExt;

    let program =
        std::env::temp_dir().join(format!("darkswitch-suite-mock-{}", std::process::id()));
    let script = "#!/bin/sh\nwhile read -r line; do case $line in\n\
                  uci) echo uciok;; isready) echo readyok;; *' 7 9') exit 3;; go*) echo bestmove c6b6;; esac; done\n";
    std::fs::write(&program, script).unwrap();
    std::fs::set_permissions(&program, std::fs::Permissions::from_mode(0o700)).unwrap();
    let conditions = Conditions {
        go: Go::default(),
        options: Vec::new(),
        timeout: Duration::from_secs(60),
        jobs: 1,
    };
    let run = |records: [&str; 3]| {
        solve(&program, &records.map(|record| parse(record).unwrap()), &conditions, |_| {})
    };
    let (once, always) = (run(["bm Kb6", "7 9 bm Kb6", "bm Kb6"]), run(["7 9 bm Kb6"; 3]));
    std::fs::remove_file(&program).unwrap();
    let outcomes: Vec<_> = once
        .unwrap()
        .iter()
        .map(|attempt| (attempt.is_solved(), attempt.failure.is_some()))
        .collect();
    assert_eq!(outcomes, [(true, false), (false, true), (true, false)]);
    assert!(always.unwrap_err().starts_with("failed on 3 positions in a row"));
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
        let problems = read(&folder.join(format!("{name}.epd"))).unwrap();
        let known_mates = problems.iter().filter(|problem| problem.mate.is_some()).count();
        let most_points: u32 = problems.iter().map(Problem::most_points).sum();
        assert_eq!(
            (problems.len(), known_mates, most_points),
            (positions, mates, points),
            "{name}"
        );
    }
}
