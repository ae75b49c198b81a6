// The engine's sentences as elements, and which of them bear on a move.

import { element } from "../../../output/html/board/dom.js";

/** @typedef {import("./model.js").Visit} Visit */

/**
 * @param {{heuristic: string, sentence: string, succeeded: boolean, cuts?: boolean}} decision
 * @param {string} [style]
 */
export function reason({ heuristic, sentence, succeeded, cuts }, style) {
  return element("div", { class: `reason ${cuts ? "ends" : succeeded ? "" : "failed"}`, style },
    element("b", {}, heuristic), " ", sentence);
}

/**
 * Sentences from the program; an indented one is a quoted decision.
 * @param {string[]} lines
 */
export const sentences = (lines) => lines.map((line) => {
  const [, heuristic, sentence] = line.match(/^ {2}(.*?): (.*)/) ?? [];
  return heuristic ? reason({ heuristic, sentence, succeeded: true }) : element("p", {}, line);
});

/**
 * What became of a move at a visit.
 * @param {Visit} visit
 * @param {string} name
 * @param {(visit: Visit) => Node} link
 */
export function fateOf(visit, name, link) {
  const child = visit.after(name);
  const about = visit.decisions.filter((it) => it.subject === name && it.heuristic !== "search");
  if (!child) {
    const skips = about.filter((decision) => decision.sentence.endsWith("skipped"));
    const general = [...(visit.isPass && visit.parent?.decisions || []), ...visit.decisions].find((it) => it.dropsMoves);
    const reasons = skips.length || !general ? skips : [general];
    const what = visit.score === null && !reasons.length ? "was not reached within the node limit" : "was not searched";
    return [element("p", {}, `${name} ${what}.`), ...reasons.map((it) => reason(it))];
  }
  if (child.score === null) return [element("p", {}, `The node limit ended the search of ${name}.`)];
  let end = child;
  while (end.best) end = end.best;
  const alone = visit.score === null ? "in an unfinished search" : "and no move beat alpha";
  const rival = child.isBest ? "and was the best move" : visit.best ? `while ${visit.best.name} scored ${visit.best.scoreText()}` : alone;
  const choice = visit.choice.filter(({ subject }) => subject === name || subject === visit.played?.name);
  return [
    element("p", {}, `${name} scored ${child.scoreText()}, ${rival}. That score comes from `, link(end)),
    ...[...about, ...choice, ...(end.cause ? [end.cause] : [])].map((it) => reason(it)),
  ];
}
