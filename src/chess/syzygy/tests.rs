use super::*;
use crate::chess::tests::position;
use crate::chess::{Game, Rng, Square};
use crate::forge::Scratch;
use std::path::Path;

fn data() -> PathBuf {
    Path::new(&env::var_os("DARKSWITCH_DATA").unwrap()).join("syzygy")
}

fn tables(folder: &Path) -> Tablebases {
    Tablebases::find(folder.to_str().unwrap()).unwrap()
}

/// Each position with its WDL and DTZ.
fn answers() -> Vec<(Position, i32, i32)> {
    let answer = |line: &str| {
        let (fen, figures) = line.split_once(" wdl ").unwrap();
        let (wdl, dtz) = figures.trim_end_matches(';').split_once("; dtz ").unwrap();
        (position(&format!("{fen} 0 1")), wdl.parse().unwrap(), dtz.parse().unwrap())
    };
    fs::read_to_string(data().join("probes.epd")).unwrap().lines().map(answer).collect()
}

/// A table of king and queen against king in which White always wins.
pub fn constant_table() -> Vec<u8> {
    let mut bytes = vec![0x71, 0xe8, 0x23, 0x5d, 0x31, 0x00, 0x66, 0x55, 0xee, 0, 128, 4, 128, 0];
    bytes.resize(80, 0);
    bytes
}

#[test]
fn every_ending_has_one_name() {
    let names: Vec<String> = MaterialKey::all().map(|material| material.to_string()).collect();
    let of_size = |pieces: usize| names.iter().filter(|name| name.len() == pieces + 1).count();
    assert_eq!([3, 4, 5, 6, 7].map(of_size), [5, 30, 110, 365, 1001]);
    assert!(
        ["KRPvKR", "KBNvKQ", "KQvKR"].iter().all(|name| names.iter().any(|known| known == name))
    );
}

#[test]
fn two_kings_are_numbered_with_the_diagonal_last() {
    let digit = |a, b| index::kings_digit(Square::parse(a).unwrap(), Square::parse(b).unwrap());
    let pairs = [("b1", "d1"), ("a1", "c1"), ("a1", "c3"), ("d4", "h8"), ("a1", "b2")];
    assert_eq!(pairs.map(|(a, b)| digit(a, b)), [Some(0), Some(339), Some(441), Some(461), None]);
}

#[test]
fn a_capture_overrules_the_table_and_either_colour_may_lead() {
    let scratch = Scratch::new("syzygy-constant");
    scratch.write("KQvK.rtbw", constant_table());
    let tables = tables(&scratch.0);
    let wdl = |fen| tables.wdl(&position(fen));
    assert_eq!(wdl("8/8/8/4k3/8/8/Q7/K7 w - - 0 1"), Some(Wdl::Win));
    assert_eq!(wdl("8/8/8/4K3/8/8/q7/k7 w - - 0 1"), Some(Wdl::Loss));
    assert_eq!(wdl("8/8/8/4k3/4Q3/8/8/K7 b - - 0 1"), Some(Wdl::Draw));
    assert_eq!((wdl("8/8/8/4k3/8/8/Q7/KQ6 w - - 0 1"), tables.take_complaints()), (None, vec![]));
}

#[test]
fn a_missing_or_short_file_gets_one_message() {
    let scratch = Scratch::new("syzygy-short");
    scratch.write("KQvK.rtbw", &constant_table()[..70]);
    let tables = tables(&scratch.0);
    for (fen, complaint) in [
        ("8/8/8/4k3/8/8/Q7/K7 w - - 0 1", "KQvK.rtbw is damaged: it is cut short"),
        ("8/8/8/4k3/8/8/R7/K7 w - - 0 1", "KRvK.rtbw is missing"),
    ] {
        assert_eq!([(); 2].map(|()| tables.wdl(&position(fen))), [None; 2]);
        let complaints = tables.take_complaints();
        assert!(complaints.len() == 1 && complaints[0].contains(complaint), "{complaints:?}");
    }
    assert!(Tablebases::find("no such folder").unwrap_err().contains("no such folder"));
}

#[test]
fn an_unreadable_folder_leaves_the_others_in_use() {
    let scratch = Scratch::new("syzygy-folders");
    scratch.write("KQvK.rtbw", constant_table());
    let folders = env::join_paths([Path::new("absent"), &scratch.0]).unwrap();
    let tables = Tablebases::find(folders.to_str().unwrap()).unwrap();
    assert_eq!(tables.wdl(&position("8/8/8/4k3/8/8/Q7/K7 w - - 0 1")), Some(Wdl::Win));
    let complaints = tables.take_complaints();
    assert!(complaints.len() == 1 && complaints[0].contains("absent"), "{complaints:?}");
}

#[test]
fn dtz_files_are_counted_without_their_wdl_files() {
    let scratch = Scratch::new("syzygy-dtz");
    scratch.write("KQvK.rtbz", "");
    scratch.write("KRvK.rtbz", "");
    let tables = tables(&scratch.0);
    assert!(tables.to_string().starts_with("0 WDL and 2 DTZ"), "{tables}");
    assert_eq!(tables.most_pieces(), 0);
}

#[test]
fn the_fingerprint_tells_which_tables_there_are_and_not_where() {
    let fingerprint = |folder, files: &[(&str, usize)]| {
        let scratch = Scratch::new(folder);
        for &(name, length) in files {
            scratch.write(name, &constant_table()[..length]);
        }
        tables(&scratch.0).fingerprint()
    };
    let queen = fingerprint("syzygy-here", &[("KQvK.rtbw", 80)]);
    assert_eq!(fingerprint("syzygy-there", &[("kqvk.rtbw", 80), ("README", 1)]), queen);
    for files in
        [&[("KRvK.rtbw", 80)][..], &[("KQvK.rtbw", 70)], &[("KQvK.rtbw", 80), ("KQvK.rtbz", 80)]]
    {
        assert_ne!(fingerprint("syzygy-other", files), queen, "{files:?}");
    }
}

#[test]
fn few_files_stay_open_and_a_closed_one_is_opened_again() {
    let scratch = Scratch::new("syzygy-many");
    scratch.write("KQvK.rtbw", constant_table());
    let tables = tables(&scratch.0);
    let won = position("8/8/8/4k3/8/8/Q7/K7 w - - 0 1");
    for id in 0..3 * file::MAX_OPEN_FILES {
        tables.open_files.get(usize::MAX - id, &scratch.0.join("KQvK.rtbw")).unwrap();
        assert_eq!(tables.wdl(&won), Some(Wdl::Win));
    }
    assert_eq!(tables.open_files.count(), file::MAX_OPEN_FILES);

    // A constant table is never read after its header, so the probes above reopen nothing.
    let (path, mut bytes) = (&scratch.0.join("KQvK.rtbw"), [0; 4]);
    let Tablebases { open_files, pages, .. } = &tables;
    TableFile { id: usize::MAX, path, open_files, pages }.read_at(0, &mut bytes).unwrap();
    assert_eq!(bytes, constant_table()[..4]);
}

#[test]
fn cached_reads_give_the_bytes_of_their_own_file() {
    let scratch = Scratch::new("syzygy-pages");
    let mut rng = Rng::new(1);
    let (open_files, pages) = (&OpenFiles::default(), &PageCache::default());
    // More files than may be open, with ids that compete for the same places.
    let files = Vec::from_iter((0..40).map(|number| {
        let bytes = Vec::from_iter((0..5000).map(|_| rng.next_u64() as u8));
        scratch.write(&number.to_string(), &bytes);
        (number << 11, scratch.0.join(number.to_string()), bytes)
    }));
    for _ in 0..2000 {
        let (id, path, bytes) = &files[rng.below(files.len())];
        let (start, mut buffer) = (rng.below(5100), vec![0; 1 + rng.below(2500)]);
        let read =
            TableFile { id: *id, path, open_files, pages }.read_at(start as u64, &mut buffer);
        assert_eq!(read.ok().map(|()| &buffer[..]), bytes.get(start..start + buffer.len()));
    }
}

#[test]
#[ignore = "needs syzygy/ in DARKSWITCH_DATA"]
fn the_result_heeds_the_fifty_move_count() {
    let tables = tables(&data());
    for (side, in_time, too_late) in
        [("w", Wdl::Win, Wdl::CursedWin), ("b", Wdl::Loss, Wdl::BlessedLoss)]
    {
        let at = |clock| position(&format!("8/8/8/4k3/8/8/8/KBN5 {side} - - {clock} 100"));
        let spare = 100 - tables.dtz(&at(0)).unwrap().abs();
        let results = [0, spare - 1, spare, spare + 1].map(|clock| tables.result(&at(clock)));
        assert_eq!(results, [Some(in_time), Some(in_time), None, Some(too_late)]);
    }
}

#[test]
#[ignore = "needs syzygy/ in DARKSWITCH_DATA"]
fn every_public_answer_matches() {
    let tables = tables(&data());
    let answers = answers();
    for (position, wdl, dtz) in &answers {
        let found = (tables.wdl(position).map(|wdl| wdl as i32), tables.dtz(position));
        assert_eq!(found, (Some(*wdl), Some(*dtz)), "{position:?} {:?}", tables.take_complaints());
    }
    assert_eq!((answers.len(), tables.take_complaints()), (4002, vec![]));
}

#[test]
#[ignore = "needs syzygy/ in DARKSWITCH_DATA"]
fn damage_never_panics_and_is_reported_once() {
    let scratch = Scratch::new("syzygy-fuzz");
    let answers = answers();
    let mut rng = Rng::new(1);
    for entry in fs::read_dir(data()).unwrap().map(Result::unwrap) {
        scratch.write(entry.file_name().to_str().unwrap(), fs::read(entry.path()).unwrap());
    }
    let mut noticed = 0;
    for _ in 0..600 {
        let material = MaterialKey::of(&answers[rng.below(answers.len())].0).stronger_first();
        let name = format!("{material}.{}", TableKind::ALL[rng.below(2)].extension());
        let whole = fs::read(data().join(&name)).unwrap();
        let mut bytes = whole.clone();
        // Most of what can go wrong lies in the first bytes.
        let reach = [16, 64, 4096, usize::MAX][rng.below(4)].min(bytes.len());
        (0..=reach / 64).for_each(|_| bytes[rng.below(reach)] ^= 1 << rng.below(8));
        scratch.write(&name, bytes);
        let tables = tables(&scratch.0);
        let own =
            answers.iter().filter(|answer| MaterialKey::of(&answer.0).stronger_first() == material);
        own.take(12).for_each(|answer| drop(tables.rank_moves(&Game::new(answer.0), true)));
        let complaints = tables.take_complaints();
        assert!(
            complaints.len() <= 1 && complaints.iter().all(|complaint| complaint.contains(&name)),
            "{complaints:?}"
        );
        noticed += complaints.len();
        scratch.write(&name, whole);
    }
    assert!(noticed > 100, "{noticed}");
}
