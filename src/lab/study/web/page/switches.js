// The tab on which a person flips switches and moves numbers.

import { button, element, fill, plural } from "../../../output/html/board/dom.js";
import { Searcher, catalogue, describePlayer, files, rules } from "./engine.js";
import { addressOf, remember } from "./memory.js";
import { Complaint, download, field, offer, offerPlayers, storyOf, usualPlayer } from "./widgets.js";

/** @typedef {import("./engine.js").Player} Player */
/** @typedef {{element: HTMLElement, update: (player: Player) => void}} Control */
/** @typedef {(key: string, value: string) => void} Setter */

/** The search that shows at once what a change does. */
const SAMPLE = { moves: "e4 e5 Nf3 Nc6", nodes: "30000" };
const MAX_FILE_BYTES = 1 << 20;

/** @type {(text: string) => (string | HTMLElement)[]} The switch table marks names with backticks. */
const withCode = (text) => text.split("`").map((part, place) => (place % 2 ? element("code", {}, part) : part));

/**
 * @param {import("./engine.js").Key} key
 * @param {Setter} set
 * @returns {Control}
 */
function keyControl({ name, type, description, min, max, values = [] }, set) {
  const onchange = (/** @type {{target: HTMLInputElement}} */ { target }) => set(name, type === "boolean" ? `${target.checked}` : target.value);
  const attributes = { "aria-label": name, onchange };
  const menu = type === "name" && element("select", attributes);
  const input = element("input", { ...attributes, min, max, type: { boolean: "checkbox", integer: "number" }[type] ?? "text" });
  const slider = type === "integer" && element("input", { type: "range", min, max, tabindex: -1, "aria-hidden": true, onchange, oninput: () => { input.value = slider ? slider.value : ""; } });
  const idleness = element("em");
  const row = element("div", { class: "setting" },
    element("code", {}, name.split(".")[1]), element("div", { class: "inputs" }, slider, menu || input),
    element("p", {}, withCode(description), " ", idleness));
  return {
    element: row,
    update({ keys }) {
      const { value, idle, isChanged } = keys[name];
      if (menu) offer(menu, values.map((choice) => [choice, choice]), `${value}`);
      for (const control of [input, slider || input, menu || input]) Object.assign(control, { value, checked: value, disabled: Boolean(idle) });
      input.readOnly = type === "path";
      row.classList.toggle("changed", isChanged);
      fill(idleness, idle && `No effect now: ${idle}.`);
    },
  };
}

/**
 * @param {import("./engine.js").Table} table
 * @param {Setter} set
 * @returns {Control}
 */
function tableControl({ name, description, background, keys }, set) {
  const switchName = keys.find((key) => key.name === `${name}.enabled`)?.name;
  const flip = switchName && element("input", { type: "checkbox", role: "switch", onchange: ({ target }) => set(switchName, `${target.checked}`) });
  const controls = keys.filter((key) => key.name !== switchName).map((key) => keyControl(key, set));
  const obstacle = element("p", { class: "obstacle" });
  const card = element("div", { class: "card switch", "data-table": name },
    element("label", {}, flip, element("b", {}, name)), element("p", {}, withCode(description)), obstacle,
    element("details", {}, element("summary", {}, controls.length ? `Why, and ${plural(controls.length, "setting")}` : "Why"),
      background.map((text) => element("p", {}, withCode(text))), controls.map((control) => control.element)));
  return {
    element: card,
    update(player) {
      const own = switchName ? player.keys[switchName] : undefined;
      if (flip && own) Object.assign(flip, { checked: own.value, disabled: Boolean(own.idle) });
      fill(obstacle, own?.idle ? `Off: ${own.idle}.` : own?.powerless && `It cannot act: ${own.powerless}.`);
      card.classList.toggle("off", own?.value === false);
      card.classList.toggle("changed", keys.some((key) => player.keys[key.name].isChanged));
      controls.forEach((control) => control.update(player));
    },
  };
}

export class SwitchesTab {
  player = describePlayer(usualPlayer("darkthought"));
  searcher = new Searcher();
  complaint = new Complaint();
  menu = element("select", { onchange: ({ target }) => this.attempt(() => target.value) });
  story = element("div", { class: "story" });
  effect = element("div", { class: "effect", "aria-live": "polite" });
  links = element("div", { class: "buttons" });
  outcome = element("div", { class: "outcome" }, this.effect, this.links);
  search = element("input", { type: "search", placeholder: "Find a switch, such as LMR", "aria-label": "Find a switch", oninput: () => this.sift() });
  shown = element("select", { "aria-label": "Show", onchange: () => this.sift() }, ["All", "On", "Changed"].map((text) => new Option(text)));
  controls = catalogue.tables.map((table) => tableControl(table, (key, value) => (
    this.attempt(() => rules.ask("set", { player: this.player.spelling, key, value }))
  )));

  constructor() {
    const picker = element("input", { type: "file", accept: ".toml", hidden: "", onchange: ({ target }) => this.load(target) });
    const family = (/** @type {string} */ title) => element("div", { class: "family" }, element("h2", {}, title),
      element("div", {}, this.controls.filter((_, place) => catalogue.tables[place].family === title).map((control) => control.element)));
    this.element = element("div", { class: "switches" },
      element("div", { class: "card summary" },
        field("Personality", this.menu), this.story, this.outcome,
        element("div", { class: "buttons" },
          button("Save TOML", () => this.save()), button("Load TOML", () => picker.click()), picker,
          button("Reset", () => this.attempt(() => this.player.base))),
        this.complaint.element),
      element("div", {}, element("div", { class: "buttons finder" }, this.search, this.shown),
        [...new Set(catalogue.tables.map((table) => table.family))].map(family)));
  }

  /** @param {import("./memory.js").State} state */
  open({ player = usualPlayer("darkthought") }) {
    this.player = describePlayer(player);
    const { spelling, base } = this.player;
    remember("switches", { player: spelling });
    offerPlayers(this.menu, spelling);
    fill(this.story, storyOf(this.player));
    this.controls.forEach((control) => control.update(this.player));
    const rival = spelling !== base && describePlayer(base).size === this.player.size ? base : "";
    const question = { a: spelling, b: rival, ...SAMPLE, ...(this.player.size === 8 ? {} : { moves: "" }) };
    this.outcome.classList.toggle("changed", spelling !== base);
    fill(this.links,
      element("a", { class: "button primary", href: addressOf("why", question) }, rival ? "Compare trees" : "See its tree"),
      element("a", { class: "button", href: addressOf("play", { player: spelling }) }, "Play it"),
      rival && element("a", { class: "button", href: addressOf("match", { a: spelling, b: rival }) }, "Match"));
    this.showEffect(question).catch((error) => this.complaint.show(error));
  }

  /** @param {() => string | Promise<string>} spell Gives the new player. After an error the controls show the old one. */
  async attempt(spell) {
    await this.complaint.attempt(async () => this.open({ player: await spell() }));
    this.controls.forEach((control) => control.update(this.player));
  }

  /** @param {import("./memory.js").State} question */
  async showEffect(question) {
    this.effect.ariaBusy = "true";
    /** @type {import("../../explain/page/model.js").Explanation | undefined} */
    const explanation = await this.searcher.run("explain", question);
    if (!explanation) return;
    const { players, parting } = explanation;
    const names = players.length > 1 ? ["Yours", this.player.base] : [this.player.base];
    fill(this.effect, element("h3", {}, question.moves ? `After ${question.moves}` : "At the start"),
      players.map(({ result }, place) => element("p", {}, element("b", {}, names[place]), ` ${result}.`)), parting && element("p", { class: "aside" }, parting));
    this.effect.ariaBusy = "false";
  }

  sift() {
    const word = this.search.value.trim().toLowerCase();
    const kind = { All: "*", On: ":not(.off)", Changed: ".changed" }[this.shown.value] ?? "*";
    for (const { element: card } of this.controls) card.hidden = !card.matches(kind) || !card.textContent.toLowerCase().includes(word);
  }

  /** @param {HTMLInputElement} picker */
  async load(picker) {
    const [file] = picker.files ?? [];
    if (!file) return;
    // One byte more than the limit is enough for the reader to refuse a file.
    const bytes = async () => new Uint8Array(await file.slice(0, MAX_FILE_BYTES + 1).arrayBuffer());
    await this.attempt(async () => rules.ask("load", { name: file.name, bytes: await bytes() }));
    picker.value = "";
  }

  save() {
    /** @type {{toml: string, attachments: {name: string, source: string}[]}} */
    const { toml, attachments } = rules.ask("save", { player: this.player.spelling });
    download("mine.toml", toml);
    attachments.forEach(({ name, source }) => download(name, files[source]));
  }
}
