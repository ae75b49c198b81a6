//! Settings as Rust source. A user's text appears in it only as escaped string literals.

use crate::personality::network::Shape;
use crate::personality::{
    EvalKind, Group, HistoryVariant, Inputs, Key, Kind, Layout, RulesKind, Settings, Sliders,
    TABLE, Value,
};

/// Among an engine's files, this names a cargo feature that its library needs.
pub const FEATURE_FILE: &str = "feature";

/// The whole program of one engine, or of its live twin: `main.rs`, and any file that it includes
/// from beside itself. The resolver compiles this module with nothing but `personality`.
pub fn files(settings: &Settings, live: bool) -> Vec<(String, Vec<u8>)> {
    with_main(settings, if live { main(settings, &run_twin("()")) } else { main(settings, RUN) })
}

/// As [`files`], for a narrow twin: it heeds only the `varied` keys, and is faster for that.
pub fn narrow_files(settings: &Settings, varied: &[&'static Key]) -> Vec<(String, Vec<u8>)> {
    with_main(settings, main(settings, &run_twin("Narrow")) + &constants(settings, varied))
}

fn with_main(settings: &Settings, main: String) -> Vec<(String, Vec<u8>)> {
    let feature = match settings.values().storage.sliders {
        Sliders::Pext => None,
        sliders => Some((FEATURE_FILE.to_owned(), format!("{}-sliders", sliders.name()).into())),
    };
    let main = ("main.rs".to_owned(), main.into_bytes());
    [main].into_iter().chain(included(settings)).chain(feature).collect()
}

/// The file that must lie beside the [`module`], if any.
pub fn included(settings: &Settings) -> Option<(String, Vec<u8>)> {
    Some(("network.bin".to_owned(), settings.network_file()?.to_vec()))
}

/// The engine as a module of another program, which calls its `main`.
pub fn module(settings: &Settings) -> String {
    main(settings, RUN)
}

const RUN: &str = "main(Forged)";

fn run_twin(constants: &str) -> String {
    format!(
        "main_live::<Forged, {constants}>(personality::Live::new(personality::Settings::of(&Forged)))"
    )
}

/// Out of line, the engine is compiled with its own crate, and not with each one that calls it.
fn main(settings: &Settings, run: &str) -> String {
    format!(
        "{}\n#[inline(never)]\npub fn main() -> std::process::ExitCode {{\n    darkswitch::uci::{run}\n}}\n",
        definition(settings)
    )
}

/// Defines `Narrow`, which takes all that `varied` cannot change from `Forged`. A player flips few
/// switches, and telling the compiler so makes a survey of all of them about 3% faster.
fn constants(settings: &Settings, varied: &[&'static Key]) -> String {
    let live = settings.live_keys(varied);
    let function = |group: &Group| {
        let Group { name, type_name, .. } = group;
        let own = Vec::from_iter(live.iter().filter(|key| key.group().name == *name));
        let fields =
            String::from_iter(own.iter().map(|key| format!("{0}: live.{0}, ", key.short_name())));
        let mut rest = format!("personality::Personality::{name}(&Forged)");
        if own.iter().any(|key| key.is_switch()) {
            let flipped = if settings.is_on(group) { "Default::default()" } else { &rest };
            rest = format!(
                "if live.enabled == {rest}.enabled {{ {rest} }} else {{ rarely(); {flipped} }}"
            );
        }
        format!(
            "    #[inline(always)]\n    \
             fn {name}(live: personality::{type_name}) -> personality::{type_name} {{\n        \
             personality::{type_name} {{ {fields}..{rest} }}\n    }}\n"
        )
    };
    let [Inputs(least), Inputs(most)] = settings.bounds_of_inputs(&live);
    format!(
        "
struct Narrow;

#[cold]
#[inline(always)]
fn rarely() {{}}

impl personality::Constants for Narrow {{
    #[inline(always)]
    fn inputs(live: personality::Inputs) -> personality::Inputs {{
        personality::Inputs(live.0 & {most} | {least})
    }}
{}}}
",
        String::from_iter(TABLE.iter().map(function))
    )
}

/// Defines `Forged`, the zero-sized type that stands for `settings`.
fn definition(settings: &Settings) -> String {
    let groups: String = TABLE.iter().map(|group| fixed_type(settings, group)).collect();
    let structure: String = structure(settings)
        .map(|(name, choice)| format!("    type {name} = darkswitch::{choice};\n"))
        .concat();
    let network = included(settings).map_or("None".to_owned(), |(name, _)| {
        format!("Some(&personality::network::Aligned(*include_bytes!({name:?})).0)")
    });
    let king_buckets = match settings.king_buckets() {
        "" => String::new(),
        layout => format!("    const KING_BUCKETS: &str = {layout:?};\n"),
    };
    format!(
        "\
use darkswitch::personality::{{self, fixed}};

#[derive(Clone, Copy)]
pub struct Forged;

static_assertions::assert_eq_size!(Forged, ());

impl personality::Fixed for Forged {{
    const NAME: &str = {name:?};
    const HASH: personality::Fingerprint = personality::Fingerprint(0x{hash});
    const WEIGHTS: Option<&str> = {weights:?};
    const NETWORK_FILE: Option<&[u8]> = {network};
{king_buckets}{groups}}}

impl darkswitch::search::Structure for Forged {{
{structure}}}
",
        name = settings.name(),
        hash = settings.hash(),
        weights = settings.weights(),
    )
}

fn fixed_type(settings: &Settings, group: &Group) -> String {
    let arguments = group.keys.iter().filter_map(|key| match (key.kind, settings.value(key)) {
        (Kind::Path | Kind::KingBuckets, _) => None,
        (Kind::Choice(names), Value::Name(name)) => {
            names.iter().position(|known| *known == name).map(|index| index.to_string())
        }
        (_, value) => Some(value.to_string()),
    });
    let arguments = arguments.collect::<Vec<_>>().join(", ");
    format!("    type {0} = fixed::{0}<{arguments}>;\n", group.type_name)
}

/// The type that each structural key chooses.
fn structure(settings: &Settings) -> [(&'static str, String); 5] {
    let values = settings.values();
    let rules = match values.search.rules {
        RulesKind::Chess => "chess::Standard",
        RulesKind::LosAlamos => "chess::LosAlamos",
    };
    let board = match values.storage.board {
        Layout::Global => "search::GlobalBoard",
        Layout::Stacked => "search::StackedBoard",
    };
    let lists = match values.storage.move_lists {
        Layout::Global => "search::GlobalLists",
        Layout::Stacked => "search::StackedLists",
    };
    let history = match values.history.variant {
        _ if !values.history.enabled => "search::NoHistory",
        HistoryVariant::PieceTo => "search::PieceTo",
        HistoryVariant::FromTo => "search::FromTo",
        HistoryVariant::PieceFromTo => "search::PieceFromTo",
    };
    let evaluator = match values.eval.kind {
        EvalKind::Classical => "eval::Classical",
        EvalKind::Material => "eval::Material",
        EvalKind::Shannon => "eval::pioneers::Shannon",
        EvalKind::Turochamp => "eval::pioneers::Turochamp",
        EvalKind::Maniac => "eval::pioneers::Maniac",
        EvalKind::Bernstein => "eval::pioneers::Bernstein",
        EvalKind::Network => "eval::Nothing",
    };
    let Shape { hidden, mirrored, king_buckets, output_buckets } = Shape::of(settings);
    let king_buckets = match king_buckets.count() {
        1 => String::new(),
        count => format!(", {count}"),
    };
    let with_network = format!(
        "eval::WithNetwork<darkswitch::{evaluator}, {hidden}, {mirrored}, {output_buckets}{king_buckets}>"
    );
    [
        ("Rules", rules),
        ("Board", board),
        ("MoveLists", lists),
        ("History", history),
        ("Evaluator", if values.network.enabled { &with_network } else { evaluator }),
    ]
    .map(|(name, choice)| (name, choice.to_owned()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_become_const_parameters_and_structure_becomes_types() {
        let text = "tt.read_depth = -3\nsearch.algorithm = 'hybrid'\nstorage.board = 'stacked'";
        let source = definition(&Settings::from_text(text).unwrap());
        for expected in [
            "type Tt = fixed::Tt<true, 4, -3, ",
            "type Search = fixed::Search<3, 2, ",
            "type NullMove = fixed::NullMove<false, ",
            "type Board = darkswitch::search::StackedBoard;",
            "type History = darkswitch::search::NoHistory;",
        ] {
            assert!(source.contains(expected), "{expected}");
        }
    }

    #[test]
    fn king_buckets_become_a_count_and_a_layout() {
        let king_buckets = crate::personality::KingBuckets::parse(&"0 2 ".repeat(16)).unwrap();
        let shape = Shape { hidden: 16, mirrored: true, king_buckets, output_buckets: 1 };
        let settings = Settings::default().with_network(&vec![0; shape.file_bytes()], shape, 400);
        let source = definition(&settings.unwrap());
        assert!(source.contains("Classical, 16, true, 1, 3>;"), "{source}");
        assert!(source.contains("const KING_BUCKETS: &str = \"0,2,0,2,"), "{source}");
    }

    #[test]
    fn a_name_stays_inside_its_literal() {
        let source = definition(&Settings::default().named("\"; boom!(); \\ \u{202e}"));
        assert!(source.contains(r#"const NAME: &str = "\"; boom!(); \\ \u{202e}";"#));
    }
}
