use super::*;
use darkswitch::personality::Value;

fn parse(text: &str) -> Result<Player, String> {
    Player::parse(text, Box::leak(Box::new(Snapshot::embedded())))
}

fn settings(text: &str) -> Settings {
    parse(text).unwrap().settings().unwrap().clone()
}

#[test]
fn only_a_plus_before_a_dotted_key_begins_an_override() {
    let (base, overrides) = split_overrides("c++/a+b.toml+tt.read_depth=+1+eval.weights=x+y=z");
    assert_eq!(base, "c++/a+b.toml");
    assert_eq!(overrides, [("tt.read_depth", "+1"), ("eval.weights", "x+y=z")]);
}

#[test]
fn a_name_and_its_file_are_one_personality() {
    let by_name = settings("turochamp+tt.probes=2");
    let by_file = settings("personalities/turochamp.toml+tt.probes=2");
    assert_eq!((by_name.name(), by_name.hash()), (by_file.name(), by_file.hash()));
    assert_eq!(by_name.name(), "turochamp+tt.probes=2");
    assert_eq!(by_name.get("tt.probes"), Some(Value::Int(2)));
}

#[test]
fn an_executable_stands_for_itself() {
    let program = std::env::current_exe().unwrap();
    let player = parse(program.to_str().unwrap()).unwrap();
    assert!(player.settings().is_none());
    let binaries = build_all(&[player], &BuildOptions::default(), None, &mut |_, _| ());
    assert_eq!(binaries.unwrap(), [program]);
}

#[test]
fn options_follow_an_executable() {
    let program = std::env::current_exe().unwrap();
    let player = parse(&format!("{}+Mobility (a, b)=+5+tt.probes = 2+Net=a+b", program.display()));
    let expected = [("Mobility (a, b)", "+5"), ("tt.probes", "2"), ("Net", "a+b")];
    let player = player.unwrap();
    assert!(player.options().iter().map(|(name, value)| (&name[..], &value[..])).eq(expected));
    assert!(player.name().ends_with("+Mobility (a, b)=+5+tt.probes=2+Net=a+b"));
    assert_eq!(player.executable_path(), Some(&*program));
    assert!(parse(&format!("{}+Ponder", program.display())).unwrap_err().contains("+Name=value"));
}

#[test]
fn mistakes_are_explained() {
    for (text, expected) in [
        ("turochump", "did you mean `turochamp`?"),
        ("", "no shipped personality"),
        ("my engine", "'./my engine'"),
        ("cargo", "An executable is named by its path: "),
        ("turochamp+null_move", "+table.key=value"),
        ("./absent+tt.probes=1", "after a shipped name"),
        ("absent.toml", "cannot read absent.toml"),
        ("turochamp+tt.probes=2@HEAD", "before the overrides"),
        ("./src", "not an executable file"),
    ] {
        let error = parse(text).unwrap_err();
        assert!(error.contains(expected), "{text}: {error}");
    }
}

#[test]
fn a_revision_follows_a_name_or_a_file() {
    for (text, expected) in [
        ("flagship@HEAD", ("flagship", Some("HEAD"))),
        ("flagship@origin/main@{1}", ("flagship", Some("origin/main@{1}"))),
        ("flagship@@", ("flagship", Some("@"))),
        ("me@home/a@b.toml@v1", ("me@home/a@b.toml", Some("v1"))),
        ("a@b.toml", ("a@b.toml", None)),
        ("./engine@2", ("./engine@2", None)),
    ] {
        assert_eq!(split_revision(text), expected);
    }
}
