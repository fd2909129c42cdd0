// What both pages share: the language, calls to the server, and copying.

export const byId = (id) => document.getElementById(id);

/** Make an element. Strings among its children become text, never markup. */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Give words in both languages, of which the style sheet shows one. */
export function both(japanese, english) {
  const [ja, en] = [{ className: "ja", lang: "ja" }, { className: "en", lang: "en" }];
  return element("span", {}, element("span", ja, japanese), element("span", en, english));
}

const EXOPHORS = {
  author: ["書き手", "author"],
  reader: ["読み手", "reader"],
  unspecified: ["不特定の人", "someone"],
  unspecified_thing: ["不特定の物", "something"],
};

export function exophorName(exophor) {
  const [japanese, english] = Object.hasOwn(EXOPHORS, exophor) ? EXOPHORS[exophor] : [exophor, exophor];
  return both(`（${japanese}）`, `(${english})`);
}

/** Get JSON, or post it. An error's message is the cause that the server names. */
export async function call(path, body) {
  const post = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(path, body && post).catch(() => {
    throw new Error(document.documentElement.lang === "ja" ? "サーバーに接続できません。" : "The server does not answer.");
  });
  if (response.ok) return response.json();
  const cause = await response.json().then((own) => own.error, () => response.statusText);
  throw Object.assign(new Error(cause), { status: response.status });
}

function speak(language) {
  document.documentElement.lang = localStorage.language = language;
}

speak(localStorage.language ?? (navigator.language.startsWith("ja") ? "ja" : "en"));
byId("language").onclick = () => speak(document.documentElement.lang === "ja" ? "en" : "ja");

for (const button of document.querySelectorAll("[data-copies]")) {
  button.onclick = async () => {
    const source = byId(button.dataset.copies);
    getSelection().selectAllChildren(source);
    // Only a page on localhost or HTTPS has the newer call.
    await (navigator.clipboard?.writeText(source.textContent) ?? document.execCommand("copy"));
    button.classList.add("copied");
    setTimeout(() => button.classList.remove("copied"), 1500);
  };
}
