// Draws what the review page shows of one doubt. `focus` is the predicate and the case in question.

import { both, byId, element, exophorName } from "./pages.js";

const EXOPHOR_KEYS = { author: "a", reader: "r", unspecified: "u", unspecified_thing: "t" };

export const holds = (span, offset) => span?.start != null && span.start <= offset && offset < span.end;
export const sentenceAt = (scene, offset) => scene.sentences.find((own) => holds(own, offset));
export const stands = (predicate) => predicate.verdict?.is_predicate ?? true;
const isDecided = (predicate, name) => name in (predicate.verdict?.cases ?? {});

/** What fills a case: the person's answer if there is one, or else the model's. */
export function fillerOf(predicate, name) {
  return isDecided(predicate, name) ? predicate.verdict.cases[name] : (predicate.found[name]?.filler ?? null);
}

/** The answers that have a key: the exophors, and the nine nearest phrases. */
export function choicesFor(scene, { predicate }) {
  const last = sentenceAt(scene, predicate.start).end;
  const distance = (span) => (span.end <= predicate.start ? predicate.start - span.end : 3 * (span.end - predicate.end));
  const near = scene.phrases.filter((own) => own.end <= last && !holds(predicate, own.end - 1));
  near.sort((one, other) => distance(one) - distance(other));
  const phrases = [...new Map(near.toReversed().map((own) => [textOf(scene, own), own])).values()];
  phrases.sort((one, other) => distance(one) - distance(other));
  return [
    ...phrases.slice(0, 9).map((span, index) => ({ key: `${index + 1}`, target: span })),
    ...scene.exophors.map((exophor) => ({ key: EXOPHOR_KEYS[exophor] ?? exophor, target: { exophor } })),
  ];
}

function textOf(scene, { start, end }) {
  const sentence = sentenceAt(scene, start);
  return sentence && [...sentence.text].slice(start - sentence.start, end - sentence.start).join("");
}

function nameOf(scene, { predicate }, name, filler = fillerOf(predicate, name)) {
  if (!filler) return "—";
  return filler.exophor ? exophorName(filler.exophor) : (textOf(scene, filler) ?? predicate.found[name]?.text ?? "…");
}

export function draw(scene, focus) {
  const { predicate, name } = focus;
  const filler = stands(predicate) ? fillerOf(predicate, name) : null;
  byId("sentences").replaceChildren(...scene.sentences.map((own) => line(scene, own, predicate, filler)));
  const marked = byId("sentences").querySelector(".focus");
  byId("sentences").scrollTop = marked.offsetTop - 0.7 * byId("sentences").clientHeight;

  const notes = [filler ? (filler.omitted ? both("省略", "omitted") : both("明示", "stated")) : ""];
  if (!stands(predicate)) notes.push(both("述語ではない", "no predicate"));
  else if (isDecided(predicate, name)) notes.push(both("✓ 判断済み", "✓ decided"));
  else if (predicate.found[name]?.score != null) notes.push(`${Math.round(100 * predicate.found[name].score)}%`);
  byId("question").replaceChildren(
    element("span", { className: "filler" }, nameOf(scene, focus, name, filler)),
    ` ${name} `,
    element("span", { className: "focus" }, textOf(scene, predicate)),
    ...notes.map((note) => element("span", { className: "note" }, note)),
  );
  byId("choices").replaceChildren(
    ...choicesFor(scene, focus).map(({ key, target }) =>
      button({ key }, element("kbd", {}, key.toUpperCase()), " ", nameOf(scene, focus, name, target)),
    ),
  );
  byId("cases").replaceChildren(
    ...scene.cases.map((own) => {
      const made = button({ case: own }, `${own}: `, nameOf(scene, focus, own), isDecided(predicate, own) ? " ✓" : "");
      made.ariaPressed = own === name;
      return made;
    }),
  );
}

function button(data, ...children) {
  const made = element("button", { type: "button" }, ...children);
  Object.assign(made.dataset, data);
  return made;
}

/** Each character is an element that knows its offset, so that a selection tells its span. */
function line(scene, sentence, focused, filler) {
  const predicates = scene.predicates.filter((own) => holds(sentence, own.start));
  const made = element("p", {}, sentence.speaker === null ? "" : element("cite", {}, sentence.speaker));
  [...sentence.text].forEach((character, index) => {
    const offset = sentence.start + index;
    const own = predicates.filter((predicate) => holds(predicate, offset));
    const span = made.appendChild(element("span", {}, character));
    span.dataset.offset = offset;
    span.classList.toggle("predicate", own.length > 0);
    span.classList.toggle("removed", own.length > 0 && !own.some(stands));
    span.classList.toggle("focus", holds(focused, offset));
    span.classList.toggle("filler", holds(filler, offset));
  });
  return made;
}

/** The selected characters of the text, or null. */
export function selected() {
  const selection = getSelection();
  if (selection.isCollapsed) return null;
  const range = selection.getRangeAt(0);
  const offsets = [...byId("sentences").querySelectorAll("[data-offset]")]
    .filter(({ firstChild: own }) => range.isPointInRange(own, 0) && range.isPointInRange(own, own.length))
    .filter((own) => own.textContent.trim())
    .map((own) => +own.dataset.offset);
  return offsets.length ? { start: offsets[0], end: offsets.at(-1) + 1 } : null;
}
