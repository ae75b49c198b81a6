//! The course of docs/explain.md, which is written once for the manual and the page.

use crate::lab::output::Json;

const MANUAL: &str = include_str!("../../../../docs/explain.md");
const COMMAND: &str = "```console\n$ darkswitch explain ";

/// Each lesson's title, its text, and its command as the fields of an address.
pub fn json() -> Json {
    let manual = MANUAL.replace("\r\n", "\n");
    let chapters = manual.split("\n### ").skip(1).filter_map(|text| text.split_once('\n'));
    let lessons = chapters.flat_map(|(title, body)| {
        body.split(COMMAND).skip(1).filter_map(move |text| lesson(title, text))
    });
    Json::array(lessons)
}

/// `text` runs from the command's first operand to the end of the lesson.
fn lesson(title: &str, text: &str) -> Option<Json> {
    let (command, rest) = text.split_once('\n')?;
    let prose = Vec::from_iter(rest.split_once("```")?.1.split_whitespace()).join(" ");
    let mut parts = command.split(" --");
    let players = ["a", "b"].into_iter().zip(parts.next()?.split(' '));
    let flags = parts.filter_map(|flag| flag.split_once(' '));
    let fields = players.chain(flags).map(|(name, it)| (name.into(), it.trim_matches('\'').into()));
    let lesson = Json::object().with("title", title).with("text", prose);
    Some(lesson.with("question", Json::Object(fields.collect())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_of_the_course_is_a_lesson() {
        let Json::Array(lessons) = json() else { panic!("the lessons are a list") };
        assert_eq!(lessons.len(), MANUAL.matches("$ darkswitch explain ").count());
        let question =
            r#"{"a": "darkthought", "moves": "e4 e5 Nf3 Nc6", "depth": "3", "why": "Bd3"}"#;
        assert!(lessons[1].to_string().contains(question), "{}", lessons[1]);
    }
}
