//! Any UCI engine as the subject of `survey`, `tune spsa`, `ablate` and `queue`.
#![cfg(unix)]

use crate::support::{Desk, Ended, assert_holds};

/// A live twin in disguise. `Tactics, deep [q]` is its quiescence search, `Margin` that of delta
/// pruning, and `Scale` a fraction that it only takes note of. `Fragile` crashes at 0 and 9, and with
/// `Flaky` it crashes in the tenth search of a game. With the argument `stubborn` it never forgets,
/// and crashes on the first bench position.
const ENGINE: &str = r#"exec 3>&1
option() { echo "option name $*" >&3; }
set_key() { echo "setoption name $1 value $2"; }
while read -r line; do
    value=${line##* }
    case $line in
    uci)
        option Hash type spin default 1 min 1 max 8
        option 'Tactics, deep [q]' type check default true
        option Margin type spin default 200 min 0 max 1000
        option Ignored type combo default One var One var Two
        option Fragile type spin default 1 min 0 max 9
        option Flaky type check default false
        option Scale type string default 0.5
        set_key Hash 1
        [ "$1" ] && set_key tt.enabled true
        echo uci;;
    *' name Tactics'*) set_key quiescence.enabled "$value";;
    *' name Margin'*) set_key delta_pruning.margin "$value";;
    *' name Fragile'*) fragile=$value;;
    *' name Flaky'*)
        flaky=$value
        if [ "$value" = true ]; then set_key mvv_lva.enabled false; else set_key mvv_lva.enabled true; fi;;
    setoption*) ;;
    ucinewgame) searches=0; [ "$1" ] || echo "$line";;
    go*)
        searches=$((searches + 1))
        case $fragile.$flaky.$searches in 0.* | 9.* | *.true.10) exit;; esac
        echo "$line";;
    'position startpos') [ "$1" ] && exit; echo "$line";;
    *) echo "$line";;
    esac
done | ./twin | grep --line-buffered -v '^option'"#;

fn desk() -> Desk {
    let desk = Desk::new();
    let twin = desk.succeeds("build player.toml --live").stdout;
    std::os::unix::fs::symlink(twin.trim(), desk.path("twin")).unwrap();
    desk.script("engine", ENGINE);
    desk
}

/// Runs `line` with no compiler. In its words, `~` stands for a blank.
#[track_caller]
fn run(desk: &Desk, line: &str) -> Ended {
    let (name, rest) = line.split_once(' ').unwrap();
    let mut command = desk.command_without_compiler(name);
    Ended::of(command.args(rest.split(' ').map(|word| word.replace('~', " ")))).assert_success()
}

fn row<'a>(table: &'a str, name: &str) -> &'a str {
    table.lines().find(|line| line.starts_with(name)).unwrap_or_else(|| panic!("{table}"))
}

#[test]
fn a_survey_names_idle_and_faulty_options_and_measures_the_rest() {
    let desk = desk();
    let line = "survey ./engine --only Ignored,tactics,~deep~[q],Flaky --vary Fragile=0 --nodes 60 \
                --ignore-speed --games 160 --confirm Tactics,~deep~[q] --direct-games 4 --out run";
    let Ended { stdout, stderr, .. } = run(&desk, line);
    let before_games = stderr.split("games to play").next().unwrap();
    assert_holds(before_games, &["get no games there: Ignored=Two", "Fragile=0 gets no games"]);
    assert!(row(&stdout, "Tactics, deep [q]=false").contains("* -"), "{stdout}");
    assert_holds(row(&stdout, "Ignored=Two"), &["changes no search"]);
    assert_holds(row(&stdout, "Fragile=0"), &["fails"]);
    assert_holds(row(&stdout, "Flaky=true"), &["forfeits"]);
    assert_holds(
        &stdout,
        &["With Fragile=0, the engine stopped running", "Players with Flaky=true forfeited"],
    );
    assert_holds(
        &stdout,
        &["without values to try: Hash, Scale.", "in 4 games", "Source: darkswitch "],
    );
    let pairs = desk.read("run/pairs.txt");
    assert!(pairs.lines().skip(64).all(|pair| !pair.contains("forfeited")), "{pairs}");
    assert_eq!(run(&desk, "resume run").stdout, stdout);
    desk.fails(
        "survey ./engine+Flaky=true --only Margin --depth 1",
        1,
        "forfeits 8 of 8 games even as it is",
    );
    desk.fails("survey ./engine --only Margn", 2, "has no option \"Margn\"; it has Hash, ");
    desk.fails("survey ./engine --vary Margin=5000", 2, "from 0 to 1000");
    desk.fails(
        "survey ./engine+Hash=2 --only Margin --out run",
        1,
        "was nothing, and is now hash=2",
    );
}

#[test]
fn an_engine_that_keeps_state_gets_a_new_process_for_each_game() {
    let desk = desk();
    let line = "survey ./engine --for 1:arg=stubborn --vary Margin=0 --depth 2 --games 16";
    run(&desk, &format!("{line} --prepare --out ready"));
    assert_holds(&desk.read("ready/probes.txt"), &["Margin=0\tacts", "depth=2\t\tkeeps state"]);
    for jobs in [1, 2] {
        run(&desk, &format!("{line} --from ready --jobs {jobs} --out jobs-{jobs}"));
    }
    assert_eq!(desk.read("jobs-1/pairs.txt"), desk.read("jobs-2/pairs.txt"));
}

#[test]
fn an_improvement_is_a_player_that_beats_the_base() {
    let desk = desk();
    let line = "survey ./engine+Tactics,~deep~[q]=false --only Tactics,~deep~[q] --nodes 60 --ignore-speed \
                --games 100 --improve --sprt 0,200 --json";
    let json = run(&desk, line).stdout;
    let (_, improvement) = json.split_once("\"improvement\"").unwrap();
    assert_holds(
        improvement,
        &["/engine+Tactics, deep [q]=true\",", "\"Tactics, deep [q]\": \"true\"", "H1"],
    );
}

#[test]
fn spsa_tunes_options_within_what_the_engine_survives_and_tests_them() {
    let desk = desk();
    desk.write("keys.txt", "Margin, int, 0, 0, 1000, 100, 0.5\nFragile, int, 5, 1, 9, 3, 0.002\nScale, float, 0.5, 0, 1, 0.1, 0.002\n");
    let line = "tune spsa ./engine --keys keys.txt --nodes 60 --games 16 --pairs 2 --sprt 400,600 --sprt-model logistic --out run";
    let Ended { stdout, stderr, .. } = run(&desk, line);
    assert_holds(
        &stderr,
        &["with Fragile=9 the engine stopped", "only as far as 7", "Scale changed none of"],
    );
    assert_holds(
        &stdout,
        &["/engine+Margin=", "Scale, float, 0.5, 0, 1, 0.1, 0.002", "tuned vs engine", "LLR"],
    );
    assert!(!stderr.contains("forfeits"), "{stderr}");
    assert_holds(&desk.read("run/tuned.txt"), &[", 1, 7, 3, 0.002"]);
    let journal = desk.read("run/journal.txt");
    assert!(!run(&desk, "resume run --games 20").stderr.contains("only as far"));
    assert_eq!(desk.read("run/journal.txt").strip_prefix(&journal).unwrap().lines().count(), 2);
    let listed = run(&desk, "survey ./engine --keys run/tuned.txt --dry-run --depth 1").stdout;
    assert_holds(&listed, &["Margin=", "Scale=0.1 ", "Scale=0.9 "]);
}

#[test]
fn an_ablation_leaves_out_a_crash_and_spends_no_games_on_an_ignored_option() {
    let desk = desk();
    let line = "ablate ./engine --option Hash=2 --only Ignored,Fragile,Tactics,~deep~[q] --depth 2 --games 4 --nodes 60";
    let table = run(&desk, line).stdout;
    assert_holds(row(&table, "Ignored=Two"), &["changes nothing here; no games"]);
    assert!(row(&table, "Tactics, deep [q]=false").contains('%'), "{table}");
    assert_holds(&table, &["Fragile=0 is left out: engine+Fragile=0 stopped running"]);
}

#[test]
fn options_belong_to_a_player_in_every_command_and_the_log_shows_them() {
    let desk = desk();
    desk.write("suite.epd", "k7/8/1K6/8/8/8/8/7R w - - bm Rh8#;\n");
    let options = "--option Margin=7 --nodes 60";
    for line in [
        "match ./engine+Margin=9 ./engine --games 2",
        "queue ./engine ./engine+Margin=8 --for 2:option.Margin=9 --games 2",
        "suite ./engine+Margin=9 ./engine suite.epd",
    ] {
        run(&desk, &format!("{line} {options} --log uci.log"));
        let log = desk.read("uci.log");
        desk.remove("uci.log");
        let hears = |name: &str, value: u32| {
            let heard = format!("] <- setoption name Margin value {value}");
            log.lines().any(|entry| entry.contains(name) && entry.ends_with(&heard))
        };
        let heard = [hears(" engine+", 9), hears(" engine+", 7), hears(" engine[", 7)];
        assert_eq!(heard, [true, false, true], "{line}");
    }
    desk.write("notes.log", "mine\n");
    desk.fails("match ./engine ./engine --log notes.log", 1, "is no log that darkswitch wrote");
    assert_holds(
        &run(&desk, "bench ./engine ./engine+Margin=0 --depth 2 --rounds 1").stdout,
        &["differs"],
    );
}
