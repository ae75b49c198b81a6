// The page of `darkswitch explain`. Its address names the selected node.

import { dataOf, element } from "../../../output/html/board/dom.js";
import { Explorer } from "./explorer.js";

/** @type {import("./model.js").Explanation} */
const explanation = dataOf(document.getElementById("data"));
const explorer = new Explorer(explanation, { onSelect: (visit) => history.replaceState(null, "", `#${new URLSearchParams({ visit })}`.replaceAll("%2F", "/")) });
const followAddress = () => explorer.start(new URLSearchParams(location.hash.slice(1)).get("visit") ?? explanation.visit);

const title = explanation.players.length > 1 ? "Two searches, explained" : "A search, explained";
document.getElementById("application")?.append(element("h1", {}, title), explorer.element);
followAddress();
addEventListener("hashchange", followAddress);
