// The tab that lists the lessons.

import { element } from "../../../output/html/board/dom.js";
import { catalogue } from "./engine.js";
import { lessonAddress } from "./why.js";

export class CourseTab {
  element = element("div", { class: "course" },
    element("p", {}, "How does a chess program choose its move? Each lesson searches one position, and shows what one idea does to the tree."),
    element("ol", {}, catalogue.lessons.map(({ title, text }, place) => element("li", {},
      element("a", { class: "card", href: lessonAddress(place) },
        element("span", { class: "letter" }, `${place + 1}`), element("b", {}, title), element("p", {}, text))))));

  open() {}
}
