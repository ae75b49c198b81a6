//! Each engine is started once before a run, to see that it works and how it is set.

use darkswitch::chess::Variant;

use super::MatchPlan;

/// Stands for an option that an engine lacks.
const ABSENT: &str = "-";

pub struct EngineCheck {
    /// The game that they all play.
    pub variant: Variant,
    /// The most that any of them uses.
    pub threads: usize,
    /// Limits, threads and hash sizes: `8+0.08, 1t, 16MB vs 64MB`.
    pub terms: String,
    /// What they said as they started.
    pub remarks: Vec<String>,
}

impl EngineCheck {
    pub fn run(plan: &MatchPlan) -> Result<Self, String> {
        let (mut rules, mut threads, mut remarks) = (None, 1, Vec::new());
        let mut terms = [Vec::new(), Vec::new(), Vec::new()];
        for entrant in &plan.entrants {
            let (name, mut engine) = (&entrant.name, entrant.start(plan.referee.timeout)?);
            remarks.extend(entrant.remarks(&mut engine));
            let (first, variant) = *rules.get_or_insert((name, engine.variant()));
            if engine.variant() != variant {
                let (one, other) = (variant.name(), engine.variant().name());
                return Err(format!(
                    "{first} plays by the {one} rules, and {name} by the {other} rules"
                ));
            }
            let option =
                |name, unit| engine.option(name).map_or(ABSENT.into(), |n| [n, unit].concat());
            terms[0].push(entrant.limits.to_string());
            terms[1].push(option("Threads", "t"));
            terms[2].push(option("Hash", "MB"));
            threads =
                engine.option("Threads").and_then(|n| n.parse().ok()).unwrap_or(1).max(threads);
        }
        let terms: Vec<String> = terms.into_iter().filter_map(in_common).collect();
        let (_, variant) = rules.ok_or("there are no players")?;
        Ok(Self { variant, threads, terms: terms.join(", "), remarks })
    }
}

/// The value that all players share, or else each one's.
fn in_common(mut values: Vec<String>) -> Option<String> {
    if values.iter().all(|value| *value == values[0]) {
        values.pop().filter(|value| value != ABSENT)
    } else {
        Some(values.join(" vs "))
    }
}
