//! Files that were made for one evaluation keep it when the flagship gets another.
//!
//! The rule: if a file has an `[eval]` or `[network]` table, or a `# Made by: darkswitch` line, and
//! its chain of `extends` reaches the flagship or one of its styles, then it inherits today's
//! search, but the evaluation that is written down here. That is the one of commit 756c524, the
//! last whose `tune`, `train` and `survey` wrote files that extend the flagship.

use super::{Group, Settings, toml};

/// The tables and the families of tables that decide a static score, and what it is worth.
const TABLES: [&str; 3] = ["eval", "network", "win_rate"];
const FAMILIES: [&str; 2] = ["Terms of the evaluation", "Style"];

/// Stored files depend on these texts, so they may never change.
const FLAGSHIP: &str = r#"
eval.weights = "weights/classical.txt"
win_rate = { even_bare = 334, even_full = 55, spread_bare = 92, spread_full = 124 }
[pawn_structure]
[passed_pawns]
[king_shelter]
[pawn_hash]
[mobility]
[king_danger]
[threats]
[outposts]
[rook_files]
[endgame_scaling]
[king_relative]
[tactics]
[winning_chances]
[network]
file = "networks/flagship-5.bin"
hidden = 128
mirrored = true
output_buckets = 8
scale = 200
"#;
const ATTACKER: &str = "
style = { attack_percent = 200, mobility_percent = 130, material_percent = 85, pawns_percent = 70 }
[endgame_style]
";
const POSITIONAL: &str = "
style = { pawns_percent = 160, placement_percent = 120, defence_percent = 140, attack_percent = 50 }
[endgame_style]
";
const CLASSICAL: &str = "network.enabled = false";

impl Group {
    pub(super) fn is_evaluation(&self) -> bool {
        TABLES.contains(&self.name) || FAMILIES.contains(&self.family)
    }
}

/// Whether the file with this `text` and these tables was made for the evaluation that it inherits.
pub(super) fn is_asked_for(text: &[u8], root: &toml::Table) -> bool {
    let text = String::from_utf8_lossy(text);
    let mut lines = text.trim_start_matches('\u{feff}').lines();
    root.get("eval").or(root.get("network")).is_some()
        || lines.any(|line| line.starts_with("# Made by: darkswitch"))
}

/// The pinned evaluation of a shipped file, as texts to apply in order. `None` for a file that never
/// changes.
pub(super) fn evaluation_of(shipped_file: &str) -> Option<&'static [&'static str]> {
    match shipped_file {
        "flagship.toml" => Some(&[FLAGSHIP]),
        "attacker.toml" => Some(&[FLAGSHIP, ATTACKER]),
        "positional.toml" => Some(&[FLAGSHIP, POSITIONAL]),
        "classical.toml" => Some(&[FLAGSHIP, CLASSICAL]),
        _ => None,
    }
}

pub(super) fn note(settings: &Settings) -> Option<String> {
    let name = settings.pinned_from.as_ref()?.trim_end_matches(".toml");
    Some(format!(
        "it inherits the evaluation that {name} had before version 0.3.0, since it was tuned, or \
         has an [eval] or [network] table; to change today's, edit what `darkswitch show {name}` prints"
    ))
}

#[cfg(test)]
mod tests;
