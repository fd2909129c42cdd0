// The page of `zp-hf review`. The server holds all decisions; a tab keeps only its own steps, to undo them.

import { both, byId, call } from "./pages.js";
import { choicesFor, draw, fillerOf, holds, selected, sentenceAt, stands } from "./scene.js";

const STEPS = `steps ${document.querySelector("[data-file]").dataset.file}`;
const steps = JSON.parse(sessionStorage.getItem(STEPS) ?? "[]");
let scene, focus, isFinished;

const same = (one, other) => one.start === other.start && one.end === other.end;
const place = () => ({ predicate: { start: focus.predicate.start, end: focus.predicate.end }, name: focus.name });

/** Show the doubt at a position, or with `open` the next undecided one. `at` keeps another focus there. */
async function load(position, { open = false, at } = {}) {
  const answer = await call(`doubts/${position}?open=${open}`);
  scene = answer.scene;
  byId("decisions").textContent = answer.decisions;
  byId("command").textContent = answer.command;
  byId("place").textContent = scene ? ` · ${scene.position + 1} / ${answer.total} · ${scene.id ?? ""}` : "";
  isFinished = !scene;
  if (scene) {
    const find = (span) => scene.predicates.find((own) => same(own, span));
    const kept = at && find(at.predicate);
    focus = kept ? { predicate: kept, name: at.name } : { predicate: find(scene.doubt.predicate), name: scene.doubt.case };
  }
  render();
}

function render() {
  [byId("scene").hidden, byId("end").hidden] = [isFinished, !isFinished];
  if (!isFinished) draw(scene, focus);
}

async function decide(predicate, after, name = focus.name) {
  const { position, doubt } = scene;
  const at = { predicate: { start: predicate.start, end: predicate.end }, name };
  const decision = { document: doubt.document, predicate: at.predicate, before: predicate.verdict ?? null, after };
  await call("decisions", decision);
  steps.push({ decision, position, at });
  sessionStorage.setItem(STEPS, JSON.stringify(steps));
  const isAnswered = same(predicate, doubt.predicate) && (name === doubt.case || !after.is_predicate);
  await (isAnswered ? load(position + 1, { open: true }) : load(position, { at }));
}

async function undo() {
  if (!steps.length) return;
  const { decision, position, at } = steps.at(-1);
  try {
    await call("decisions", { ...decision, before: decision.after, after: decision.before });
  } catch (error) {
    if (error.status !== 409) throw error;
    forget(); // another tab has decided it since, so this step no longer stands
    throw error;
  }
  forget();
  await load(position, { at });
}

function forget() {
  steps.pop();
  sessionStorage.setItem(STEPS, JSON.stringify(steps));
}

function fill(filler) {
  const { predicate, name } = focus;
  return decide(predicate, { is_predicate: true, cases: { ...predicate.verdict?.cases, [name]: filler } });
}

/** A new phrase counts as omitted if a sentence's edge or another predicate parts it from its own. O corrects that. */
function choose({ start = null, end = null, exophor = null }) {
  const { predicate } = focus;
  const isBetween = (own) => Math.min(end, predicate.end) <= own.start && own.end <= Math.max(start, predicate.start);
  const isApart = !holds(sentenceAt(scene, predicate.start), start) || scene.predicates.filter(stands).some(isBetween);
  return fill({ omitted: exophor !== null || isApart, start, end, exophor });
}

function move(items, current, step) {
  return items.at((items.indexOf(current) + step) % items.length);
}

function look(change) {
  focus = { ...focus, ...change };
  render();
}

const ACTIONS = {
  Enter: (span) => (span ? choose(span) : fill(fillerOf(focus.predicate, focus.name))),
  x: () => fill(null),
  o() {
    const filler = fillerOf(focus.predicate, focus.name);
    const isNear = holds(sentenceAt(scene, focus.predicate.start), filler?.start ?? -1);
    return isNear ? fill({ ...filler, omitted: !filler.omitted }) : hint("同じ文の語句だけが明示になれます。", "Only a phrase of the same sentence can be stated.");
  },
  p(span) {
    if (!span) return hint("先に、文中で述語を選択してください。", "First select the predicate in the text.");
    const known = scene.predicates.find((own) => same(own, span));
    return known && stands(known) ? look({ predicate: known }) : decide(known ?? span, { is_predicate: true, cases: {} }, scene.cases[0]);
  },
  d: () => decide(focus.predicate, { is_predicate: false, cases: {} }),
  ArrowRight: () => load(scene.position + 1, { open: true }),
  ArrowLeft: () => load(Math.max(0, scene.position - 1)),
  ArrowDown: () => look({ name: move(scene.cases, focus.name, 1) }),
  ArrowUp: () => look({ name: move(scene.cases, focus.name, -1) }),
  "]": () => look({ predicate: move(scene.predicates, focus.predicate, 1) }),
  "[": () => look({ predicate: move(scene.predicates, focus.predicate, -1) }),
};

function hint(japanese, english) {
  byId("error").replaceChildren(both(japanese, english));
}

function actionFor(key) {
  if (key === "z") return undo;
  if (key === "f") return () => (isFinished ? load(scene?.position ?? 0, { open: true }) : ((isFinished = true), render()));
  if (isFinished !== false) return undefined;
  const choice = choicesFor(scene, focus).find((own) => own.key === key);
  return choice ? () => choose(choice.target) : ACTIONS[key];
}

/** One action runs at a time. A key pressed meanwhile was meant for what is no longer shown, and is dropped. */
function act(action) {
  if (document.body.ariaBusy === "true") return;
  const span = selected();
  document.body.ariaBusy = "true";
  byId("error").textContent = "";
  Promise.resolve(span)
    .then(action)
    .catch(async (error) => {
      byId("error").textContent = error.message;
      if (error.status === 409 && scene) await load(scene.position, { at: place() });
    })
    .finally(() => (document.body.ariaBusy = "false"));
}

document.onkeydown = (event) => {
  const isButtonsOwn = event.key === "Enter" && event.target.closest("button, a");
  const isModified = event.ctrlKey || event.metaKey || event.altKey || (event.shiftKey && event.key.startsWith("Arrow"));
  // With a Japanese input method on, only the code tells the letter.
  const key = event.key === "Process" ? event.code.replace(/^(Key|Digit)/, "") : event.key;
  const action = isButtonsOwn || isModified || event.repeat ? undefined : actionFor(key.length > 1 ? key : key.toLowerCase());
  if (action) {
    event.preventDefault();
    act(action);
  }
};

// A press on a button would otherwise take the selection, and the next Enter.
document.onmousedown = (event) => event.target.closest("button") && event.preventDefault();
document.onclick = ({ target }) => {
  const { key, case: name, offset } = target.closest("button, [data-offset]")?.dataset ?? {};
  const under = offset && !selected() ? scene.predicates.filter((own) => holds(own, +offset)) : [];
  if (key && actionFor(key)) act(actionFor(key));
  else if (name) look({ name });
  else if (under.length) look({ predicate: under.find(stands) ?? under[0] });
};
document.onselectionchange = () => {
  const span = selected();
  [byId("accept").hidden, byId("take").hidden] = [span !== null, span === null];
};

act(() => load(0, { open: true }));
