//! A table as CSV, for spreadsheets and scripts.

use super::text::printable;
use super::{Json, Table};

impl Table {
    /// One row with the plain fields of a JSON object, for results that are a few named figures.
    pub fn of_fields(json: &Json) -> Self {
        let Json::Object(fields) = json else { unreachable!("only an object has fields") };
        let fields = Vec::from_iter(
            fields.iter().filter(|(key, value)| key != "format" && !value.is_container()),
        );
        let cell = |(_, value): &&(_, Json)| match value {
            Json::Text(text) => text.clone(),
            Json::Null => String::new(),
            number => number.to_string(),
        };
        let texts = (0..fields.len()).filter(|&column| matches!(fields[column].1, Json::Text(_)));
        Self::new(fields.iter().map(|(key, _)| key))
            .text_columns(texts)
            .with_rows([fields.iter().map(cell)])
    }

    /// The header and the rows. A column of figures with errors becomes a column for each number.
    pub(super) fn csv(&self) -> Vec<String> {
        let mut columns = Vec::new();
        for column in 0..self.rows[0].len() {
            columns.push((column, ""));
            for &(part, _) in self.rows.iter().flat_map(|row| &row[column].parts) {
                if !columns.contains(&(column, part)) {
                    columns.push((column, part));
                }
            }
        }
        let field = |row: usize, column: usize, part: &str| {
            let cell = &self.rows[row][column];
            match cell.parts.iter().find(|(name, _)| *name == part) {
                _ if row == 0 => text_field(format!("{} {part}", cell.text).trim_end()),
                Some((_, value)) => figure_field(value),
                None if !part.is_empty() => String::new(),
                None if self.is_text(column) => text_field(&cell.text),
                None => figure_field(&cell.text),
            }
        };
        let line = |row| {
            Vec::from_iter(columns.iter().map(|&(column, part)| field(row, column, part))).join(",")
        };
        (0..self.rows.len()).map(line).collect()
    }
}

/// A number stays a number, and the dash of a missing one becomes nothing.
fn figure_field(text: &str) -> String {
    match text.trim_end_matches('%').parse::<f64>() {
        Ok(number) if number.is_finite() => text.trim_start_matches('+').to_owned(),
        _ if text == "-" => String::new(),
        _ => text_field(text),
    }
}

/// An apostrophe keeps a spreadsheet from running the text as a formula. Some spreadsheets split at
/// semicolons, so those are quoted like commas.
fn text_field(text: &str) -> String {
    let mut field = printable(text);
    if field.trim_start().starts_with(['=', '+', '-', '@']) {
        field.insert(0, '\'');
    }
    if field.contains([',', ';', '"']) {
        format!("\"{}\"", field.replace('"', "\"\""))
    } else {
        field
    }
}

#[cfg(test)]
mod tests {
    use super::super::Cell;
    use super::*;

    #[test]
    fn figures_are_numbers_and_errors_get_a_column() {
        let table = Table::new(["Change", "Elo", "Speed"]).with_rows([
            ["tt off".into(), Cell::estimate("-120 +/- 9", -120.4, 9.0), "+1.5%".into()],
            ["killers off".into(), "too few games".into(), "-".into()],
        ]);
        let lines = [
            "Change,Elo,Elo error,Speed",
            "tt off,-120.40,9.00,1.5%",
            "killers off,too few games,,",
        ];
        assert_eq!(table.csv(), lines);
    }

    #[test]
    fn users_text_is_no_formula() {
        let names = ["=1+1", "+1", "-2", " @SUM(A1)", "a,\"b\"\n", "a;=1"];
        let table = Table::new(["=Player", "Move"]).with_rows(names.map(|name| [name, "=cmd"]));
        let firsts = ["'=1+1", "'+1", "'-2", "' @SUM(A1)", r#""a,""b""\u000a""#, "\"a;=1\""];
        assert_eq!(table.csv()[0], "'=Player,Move");
        assert_eq!(table.csv()[1..], firsts.map(|first| format!("{first},'=cmd")));
    }
}
