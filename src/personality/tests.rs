use super::*;
use crate::chess::Rng;
use crate::forge::Scratch;

fn read(text: &str) -> Settings {
    Settings::from_text(text).unwrap()
}

fn is_on(settings: &Settings, table: &str) -> bool {
    settings.is_on(Group::find(table).unwrap())
}

#[track_caller]
fn assert_refused(result: Result<Settings, Error>, parts: &[&str]) {
    let message = result.unwrap_err().to_string();
    assert!(parts.iter().all(|part| message.contains(part)), "{parts:?} are not all in: {message}");
}

#[test]
fn the_table_is_consistent() {
    let is_valid = |condition: &Condition| {
        condition.values.iter().all(|value| Settings::default().set(condition.key, value).is_ok())
    };
    let of_groups = TABLE.iter().flat_map(|group| group.modifiers);
    for modifier in of_groups.chain(Key::all().flat_map(|key| key.modifiers)) {
        match modifier {
            Modifier::When(condition) => assert!(is_valid(condition), "{condition}"),
            Modifier::Needs { table, unless } => {
                assert!(Group::find(table).is_some() && unless.iter().all(is_valid), "{table}");
            }
            Modifier::ActsWith(settings) => {
                for (key, value) in settings.iter().map(|text| text.split_once('=').unwrap()) {
                    Settings::default().set(key, value).unwrap();
                }
            }
            _ => {}
        }
    }
    for key in Key::all() {
        Settings::default().set(key.name, &key.default.to_string()).unwrap();
    }
    assert_eq!(Settings::default().values(), Values::default());
}

#[test]
fn every_row_says_what_it_does_why_it_works_and_its_usual_name() {
    for group in TABLE {
        let paragraphs: Vec<String> = group.paragraphs().collect();
        assert!(paragraphs.len() == 3 && paragraphs[2].starts_with("Known as: "), "{}", group.name);
    }
}

#[test]
fn every_margin_has_a_tuning_step() {
    for key in Key::all().filter(|key| key.name.contains("margin") && key.kind != Kind::Bool) {
        assert!(key.tuning_step().is_some() || key.name == "random_choice.margin", "{}", key.name);
    }
}

#[test]
fn inputs_follow_from_the_rows_that_are_on_and_the_keys_that_are_set() {
    let uses = |text, input| read(text).values().inputs().contains(input);
    assert!(uses("[probcut]", Input::StaticEval) && !uses("[futility]", Input::StaticEval));
    assert!(uses("quiescence.rule = 'stability'", Input::PrevMove));
    assert!(!uses("[quiescence]", Input::PrevMove));
    assert!(!uses("[dynamic_null_move]", Input::StaticEval), "its need is unmet");
}

#[test]
fn a_heuristic_that_cannot_act_is_noted_and_keeps_its_hash() {
    for (text, table, reason, remedy) in [
        (
            "[history]\n[history_pruning]",
            "history_pruning",
            "history.penalty=true",
            "history.penalty",
        ),
        ("[improving]", "improving", "reverse_futility", "late_move_pruning.enabled"),
        ("[pawn_hash]", "pawn_hash", "pawn_structure", "king_shelter.enabled"),
        (
            "null_move.prune = false\n[null_verification]",
            "null_verification",
            "prune",
            "null_move.prune",
        ),
    ] {
        let mut settings = read(text);
        let [note] = &settings.notes()[..] else { panic!("{text}") };
        assert!(
            note.starts_with(&format!("{table} cannot act")) && note.contains(reason),
            "{note}"
        );
        assert!(is_on(&settings, table));
        settings.set(remedy, "true").unwrap();
        assert!(settings.notes().is_empty(), "{text}");
    }
    let apart = read("null_move.min_depth = 3\n[deep_search]").notes();
    assert_eq!(apart, ["deep_search cannot act: null_move applies at none of its depths"]);
}

#[test]
fn naming_a_table_turns_it_on_unless_it_is_disabled_here_or_above() {
    let files = ShippedFiles(&[
        ("base.toml", b"[tt]\nprobes = 2\nageing = false\n[killers]\nenabled = false"),
        ("child.toml", b"extends = 'base'\ntt.probes = 8\nkillers.slots = 3\n[futility]"),
        ("more/deep.toml", b"extends = '../child.toml'\nkillers.enabled = true"),
        ("last.toml", b"extends = './more/deep.toml'"),
    ]);
    let child = files.load("child").unwrap().values();
    assert_eq!((child.tt.enabled, child.tt.probes, child.tt.ageing), (true, 8, false));
    assert!(child.futility.enabled && !child.killers.enabled && !child.null_move.enabled);
    let last = files.load("last").unwrap().values();
    assert_eq!(last.killers, Killers { enabled: true, slots: 3, ..Killers::default() });
    assert_eq!(files.names(), ["base", "child", "last"]);
}

#[test]
fn an_unmet_need_turns_a_heuristic_off_until_it_is_met() {
    let mut settings = read("[deep_search]\nmargin = 7\n[singular_extension]\n[multi_cut]");
    assert_eq!(settings.notes()[0], "deep_search is off: it needs null_move, which is off");
    assert_eq!(settings.values(), Values::default());
    settings.set("null_move.enabled", "true").unwrap();
    let live: Live = Live::new(settings);
    assert!(live.deep_search().enabled && live.deep_search().margin == 7);

    let without = Values { null_move: NullMove::default(), ..*live.values() };
    assert!(!Live::<()>::from_values(without).deep_search().enabled);
    assert!(is_on(&read("mate_threat.detection = 'static'"), "mate_threat"));
    assert!(!is_on(&read("[mate_threat]"), "mate_threat"));
    assert!(!is_on(&read("eval.kind = 'material'\n[mobility]"), "mobility"));
}

#[test]
fn mistakes_in_a_file_give_the_line_its_text_and_the_remedy() {
    for (text, parts) in [
        ("\n[nul_move]", &[":2: unknown table", "`null_move`", "    [nul_move]"][..]),
        ("[tt]\nprobe = 2", &[":2: unknown key `probe`", "`probes`"]),
        ("[tt]\nprobes = 99 # many", &[":2:", "from 1 to 16, not 99", "probes = 99 # many"]),
        ("tt.probes = 4294967298", &["from 1 to 16"]),
        ("tt.probes = 2.0", &["not a float"]),
        ("tt.ageing = 'true'", &["true or false, not the text"]),
        ("search.algorithm = 'alphabeta'", &["did you mean `alpha-beta`?"]),
        ("search.enabled = true", &["never off"]),
        ("[tt]\nextends = 'maniac'", &[":2:", "above the first table"]),
        ("null_move = true", &["written [null_move]"]),
        ("[[tt]]", &["not an array"]),
        ("probes = 2", &["such as [tt]"]),
        ("extend = 'maniac'", &["`extends`"]),
        ("description = 1", &["must be a string"]),
        ("extends = 'maniak'", &[":1:", "`maniac`"]),
        ("extends = 'absent.toml'", &[":1: cannot read absent.toml"]),
        ("[probcut]\nmax_depth = 3", &[":2:", "min_depth (5) is above"]),
        ("eval.weights = 'src'", &["not a regular file"]),
    ] {
        assert_refused(Settings::from_text(text), parts);
    }
}

#[test]
fn a_chain_of_files_may_not_loop_or_grow_without_end() {
    let scratch = Scratch::new("chain");
    scratch.write("sub/b.toml", "\nextends = '../sub/../a.toml'");
    let first = scratch.write("a.toml", "extends = 'sub/b.toml'");
    assert_refused(Settings::load(first), &["b.toml:2", "cycle", "a.toml -> "]);

    let link = |n| scratch.write(&format!("{n}.toml"), format!("extends = '{}.toml'", n - 1));
    scratch.write("1.toml", "[tt]");
    let files: Vec<_> = (2..=MAX_CHAIN + 1).map(link).collect();
    assert!(is_on(&Settings::load(&files[MAX_CHAIN - 2]).unwrap(), "tt"));
    assert_refused(Settings::load(&files[MAX_CHAIN - 1]), &["limit of 32 files"]);
}

#[test]
fn overrides_apply_together_and_must_have_an_effect() {
    let base = read("[null_move]\n[deep_search]\n[tt]\nenabled = false");
    let overrides = [("search.hybrid_depth", "3"), ("search.algorithm", "hybrid")];
    let hybrid = base.with_overrides(&overrides).unwrap();
    assert_eq!(hybrid.values().search.hybrid_depth, 3);
    assert_eq!(hybrid.name(), "custom+search.hybrid_depth=3+search.algorithm=hybrid");
    assert!(is_on(&base.with_overrides(&[("killers.slots", "1")]).unwrap(), "killers"));

    let off = ("null_move.enabled", "false");
    assert!(base.with_overrides(&[off, ("deep_search.enabled", "false")]).is_ok());
    for (overrides, reason) in [
        (&[("tt.probes", "2")][..], "no effect: tt is off"),
        (&[off, ("deep_search.depth", "3")], "needs null_move"),
        (&[("tt_eval.enabled", "true")], "needs tt"),
        (&overrides[..1], "only when search.algorithm is hybrid"),
        (&[("null_move.max_depth", "1")], "is above"),
        (&[("null_move.reduction", "two")], "an integer from 0 to 8"),
        (&[off, off], "twice"),
    ] {
        assert_refused(base.with_overrides(overrides), &[reason]);
    }
}

#[test]
fn the_hash_covers_what_has_an_effect_and_nothing_else() {
    let hash = |text| read(text).hash();
    let plain = hash("null_move.reduction = 3\n[tt]");
    let verbose = "description = 'x'\nsearch.hybrid_depth = 5\ntt.probes = 4\n\
                   killers = { enabled = false, slots = 1 }\nnull_move.reduction = 3";
    assert_eq!(hash(verbose), plain);
    assert_ne!(hash("null_move.reduction = 4\n[tt]"), plain);
    // Run folders store hashes, so this value may never change.
    assert_eq!(plain.to_string(), "37e6310cb7830218");
}

#[test]
fn weights_are_checked_and_count_by_their_text() {
    let scratch = Scratch::new("weights");
    let load = |name: &str, text: &str| {
        scratch.write(&format!("{name}/w.txt"), text);
        Settings::load(scratch.write(&format!("{name}/p.toml"), "eval.weights = 'w.txt'"))
    };
    let unix = load("unix", "format = 1\n").unwrap();
    assert_eq!(unix.weights(), Some("format = 1\n"));
    assert_eq!(load("windows", "\u{feff}format = 1\r\n").unwrap().hash(), unix.hash());
    assert_ne!(unix.hash(), Settings::default().hash());
    assert_eq!(read(&unix.to_toml()).hash(), unix.hash());
    assert_eq!(Settings::of(&Live::<()>::new(unix.clone())).hash(), unix.hash());
    assert_refused(load("bad", "format = 1\nnonsense = 1/1"), &["p.toml:1", "w.txt:2"]);
}

fn random_settings(rng: &mut Rng) -> Settings {
    let mut settings = Settings::default();
    for key in Key::all().filter(|key| key.short_name() != "max_depth") {
        let text = match key.kind {
            Kind::Bool => (rng.below(3) > 0).to_string(),
            Kind::Int { min, max } => (min + rng.below(3) as i32).min(max).to_string(),
            Kind::Choice(names) => rng.pick(names).unwrap().to_owned(),
            Kind::Path | Kind::KingBuckets => continue,
        };
        // A network would need a file.
        if key.group().name != "network" && text != "network" {
            settings.set(key.name, &text).unwrap();
        }
    }
    settings
}

#[test]
fn shown_text_reads_back_to_the_same_personality() {
    let mut rng = Rng::new(2);
    let shipped =
        ShippedFiles::embedded().names().into_iter().map(|name| Settings::shipped(name).unwrap());
    for settings in shipped.chain((0..40).map(|_| random_settings(&mut rng))) {
        let again = read(&settings.to_toml());
        assert_eq!((again.hash(), again.values()), (settings.hash(), settings.values()));
        assert_eq!(again.description(), settings.description());
        assert!(
            again.diff(&settings).is_empty()
                && again.notes().iter().all(|note| !note.contains(" is off: "))
        );
    }
}

#[test]
fn no_key_but_the_live_ones_follows_those_that_vary() {
    let mut rng = Rng::new(3);
    for _ in 0..60 {
        let base = Settings::from_values(&random_settings(&mut rng).values());
        let varied = Key::all().filter(|key| !key.is_compiled_in() && rng.below(12) == 0);
        let varied = Vec::from_iter(varied);
        let live = base.live_keys(&varied);
        let twin = base.taking_unchecked(&random_settings(&mut rng), &varied);
        for key in Key::all().filter(|key| live.iter().all(|it| it.name != key.name)) {
            let is_off = key.group().switch().is_some() && !twin.is_on(key.group());
            let is_default = is_off && base.is_on(key.group()) && !key.is_switch();
            let expected = if is_default { key.default.clone() } else { base.value(key) };
            assert_eq!(twin.value(key), expected, "{}", key.name);
        }
        let ([Inputs(least), Inputs(most)], Inputs(used)) =
            (base.bounds_of_inputs(&live), twin.values().inputs());
        assert_eq!(used & most | least, used);
    }
}

#[test]
fn a_difference_leaves_out_the_side_where_the_key_is_idle() {
    let differences = read("killers.slots = 1").diff(&read(""));
    let rows: Vec<_> = differences.into_iter().map(|d| (d.key.name, d.left, d.right)).collect();
    let switch = ("killers.enabled", Some(Value::Bool(true)), Some(Value::Bool(false)));
    assert_eq!(rows, [switch, ("killers.slots", Some(Value::Int(1)), None)]);
}

#[test]
fn const_parameters_come_back_as_plain_values() {
    let history = History { enabled: true, variant: HistoryVariant::FromTo, penalty: false };
    assert_eq!(fixed::History::<true, 1, false>::VALUE, history);
    static_assertions::assert_eq_size!(fixed::History<true, 1, false>, ());
}
