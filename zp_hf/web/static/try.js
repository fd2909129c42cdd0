// The page of `zp-hf serve`. It analyses the text again whenever that, or a control, changes.

import { byId, call, element, exophorName } from "./pages.js";

const TYPING_PAUSE = 250; // milliseconds
let timer, isBusy, isStale;

async function analyze() {
  isStale = isBusy;
  if (isBusy) return;
  isBusy = true;
  const text = byId("text").value;
  const options = { markup: byId("markup").value, people: byId("people").checked, caution: +byId("caution").value };
  try {
    show(text, await call("analyze", { text, include: ["restored", "html"], ...options }));
    byId("error").textContent = "";
  } catch (error) {
    show("", { insertions: [], html: "" });
    byId("error").textContent = error.message;
  }
  isBusy = false;
  if (isStale) analyze();
}

function show(text, { insertions, html }) {
  const characters = [...text]; // offsets count code points
  const restored = new DocumentFragment();
  let end = 0;
  for (const { offset, text: words } of insertions) {
    restored.append(characters.slice(end, (end = offset)).join(""), element("ins", {}, words));
  }
  byId("restored").replaceChildren(restored, characters.slice(end).join(""));
  byId("drawing").innerHTML = html; // the server's template has escaped the text
  for (const gap of byId("drawing").querySelectorAll("[data-exophor]")) {
    gap.replaceChildren(exophorName(gap.dataset.exophor), ` ${gap.dataset.case}`);
  }
}

byId("text").oninput = () => {
  clearTimeout(timer);
  timer = setTimeout(analyze, TYPING_PAUSE);
};
for (const id of ["markup", "people", "caution"]) byId(id).oninput = analyze;
for (const button of byId("examples").querySelectorAll("button")) {
  button.onclick = () => {
    byId("text").value = button.dataset.text;
    byId("markup").value = button.dataset.markup;
    analyze();
  };
}
if (byId("text").value) analyze();
else byId("examples").querySelector("button").click();
