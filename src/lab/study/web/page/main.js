// The page of `darkswitch web`: its tabs, of which the address names one.

import { drawing, element, fill } from "../../../output/html/board/dom.js";
import { CourseTab } from "./course.js";
import { MatchTab } from "./match.js";
import { readAddress, recall } from "./memory.js";
import { PlayTab } from "./play.js";
import { SwitchesTab } from "./switches.js";
import { WhyTab } from "./why.js";
import { Complaint } from "./widgets.js";

/** @type {{name: string, title: string, Kind: new () => import("./widgets.js").Tab, made?: import("./widgets.js").Tab}[]} */
const TABS = [
  { name: "play", title: "Play", Kind: PlayTab },
  { name: "switches", title: "Switches", Kind: SwitchesTab },
  { name: "why", title: "Why", Kind: WhyTab },
  { name: "match", title: "Match", Kind: MatchTab },
  { name: "course", title: "Course", Kind: CourseTab },
];

const tabLinks = TABS.map(({ name, title }) => element("a", { href: `#${name}` }, title));
const addressComplaint = new Complaint();
const tabPlace = element("div");

/** A tab is made when it is first opened, and then goes on with its work in the background. */
function followAddress() {
  const address = readAddress();
  const tab = TABS.find(({ name }) => name === address.tab) ?? TABS[0];
  if (tab.name !== address.tab) history.replaceState(null, "", `#${tab.name}`);
  tab.made ??= new tab.Kind();
  fill(tabPlace, tab.made.element);
  tabLinks.forEach((link, place) => { link.ariaCurrent = TABS[place] === tab ? "page" : null; });
  document.title = `${tab.title} · darkswitch`;
  scrollTo(0, 0);
  addressComplaint.clear();
  try {
    tab.made.open(address.state ?? recall(tab.name));
  } catch (error) {
    addressComplaint.show(error);
    tab.made.open({});
  }
}

const logo = drawing("svg", { viewBox: "0 0 34 20", "aria-hidden": true },
  drawing("rect", { width: 34, height: 20, rx: 10 }), drawing("circle", { cx: 24, cy: 10, r: 7 }));
document.getElementById("application")?.append(
  element("header", { class: "masthead" }, element("h1", {}, logo, "darkswitch"), element("nav", {}, tabLinks)),
  addressComplaint.element, tabPlace);
followAddress();
addEventListener("hashchange", followAddress);
