// Whatever the user or the server wrote goes into the page as text nodes, never as markup.
const $ = (id) => document.getElementById(id);
const settings = await (await fetch("frontend/settings")).json();
const { source, target } = settings.language;
const pending = new Map(); // the last request to each route
let file = null; // translated in place of the text
let words = []; // {node, word, sentence, preset}, in the order of the page
let timer;

function element(name, className, ...children) {
  const node = Object.assign(document.createElement(name), className && { className });
  node.append(...children);
  return node;
}

const signed = (number) => (number < 0 ? "−" : "+") + Math.abs(number).toFixed(2);
const spelled = (tokens) => tokens.join(" ") || "(nothing)";

// A request replaces the one before it on its channel, and the server drops that one's work.
async function post(channel, route, fields) {
  pending.get(channel)?.abort();
  const { signal } = pending.set(channel, new AbortController()).get(channel);
  const all = { source: source.code, target: target.code, api_key: $("key").value, ...fields };
  const body = new FormData();
  for (const [name, value] of Object.entries(all)) body.set(name, value);
  const json = { body: JSON.stringify(all), headers: { "Content-Type": "application/json" } };
  const response = await fetch(route, { method: "POST", signal, ...(all.file ? { body } : json) });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

function report(error) {
  $("error").textContent =
    error instanceof TypeError ? "The server does not answer. Is it still running?" : error.message;
}

async function translate() {
  clearTimeout(timer);
  pending.get("translation")?.abort();
  const preset = document.querySelector("[name=preset]:checked").value;
  const q = $("source").value;
  $("error").textContent = "";
  $("status").textContent = file ? `Translating ${file.name}…` : "";
  $("download").hidden = true;
  $("target").ariaBusy = "true";
  let sentences = [];
  try {
    if (file) sentences = await translateFile(preset);
    else if (q.trim()) {
      const answer = await post("translation", "translate", { q, preset, review: true });
      // JSON comes back whole, with no sentences to explain.
      const whole = { before: answer.translatedText, words: [], confidence: null };
      sentences = answer.sentences.length ? answer.sentences : [whole];
    }
  } catch (error) {
    if (error.name === "AbortError") return;
    $("status").textContent = "";
    report(error);
  }
  show(sentences, preset);
}

async function translateFile(preset) {
  const { name, size } = file;
  if (size > settings.uploadLimit) {
    throw new Error(`${name} is over ${settings.uploadLimit / 1e6} MB; use smt translate.`);
  }
  const answer = await post("translation", "translate_file", { file, preset, review: true });
  // The server gives a file only once, so the page keeps it.
  const place = answer.translatedFileUrl.split("/").pop();
  const { signal } = pending.get("translation");
  const response = await fetch(`download_file/${place}`, { signal });
  if (!response.ok) throw new Error((await response.json()).error);
  const link = $("download");
  URL.revokeObjectURL(link.href);
  link.href = URL.createObjectURL(await response.blob());
  link.download = decodeURIComponent(place.slice(place.indexOf(".") + 1));
  link.textContent = `Save ${link.download}`;
  link.hidden = false;
  const [shown, all] = [answer.sentences.length, answer.sentenceCount];
  const part = shown < all ? ` Here are the first ${shown} of its ${all} sentences.` : "";
  $("status").textContent = `Translated ${name}.${part}`;
  return answer.sentences;
}

function show(sentences, preset) {
  close();
  words = [];
  const text = document.createDocumentFragment();
  for (const sentence of sentences) {
    text.append(sentence.before);
    for (const word of sentence.words) {
      text.append(word.before);
      if (word.position === undefined || !/[\p{L}\p{N}]/u.test(word.text)) {
        text.append(word.text);
        continue;
      }
      const node = element("span", word.doubtful ? "word doubtful" : "word", word.text);
      node.role = "button";
      node.tabIndex = words.length ? -1 : 0; // one stop for Tab, and arrows within it
      if (word.doubtful) node.title = "doubtful";
      node.dataset.number = words.push({ node, word, sentence, preset }) - 1;
      text.append(node);
    }
  }
  $("target").replaceChildren(text);
  $("target").ariaBusy = "false";
  $("hint").hidden = !words.length;
  $("copy").hidden = !words.length || file !== null || !navigator.clipboard;
  $("meaning").textContent = sentences.some((each) => each.confidence !== null)
    ? "are doubtful"
    : "come from words that the model has never seen";
  if (!file && sentences.length) {
    const doubtful = sentences.filter((each) => each.doubtful).length;
    $("status").textContent = `Sentences to check: ${doubtful} of ${sentences.length}.`;
  }
}

function moveTo(node) {
  $("target").querySelector('[tabindex="0"]').tabIndex = -1;
  node.tabIndex = 0;
  node.focus({ preventScroll: true });
  node.scrollIntoView({ block: "nearest" });
}

function highlight(isChosen) {
  for (const each of words) each.node.classList.toggle("chosen", isChosen(each));
}

function close() {
  pending.get("explanation")?.abort();
  $("why").hidden = true;
  highlight(() => false);
}

async function choose({ node, word, sentence, preset }) {
  moveTo(node);
  pending.get("explanation")?.abort();
  try {
    sentence.why ??= await post("explanation", "explain", { q: sentence.source, preset });
  } catch (error) {
    if (error.name !== "AbortError") report(error);
    return;
  }
  const phrase = sentence.why.phrases.find((p) => p.english_positions.includes(word.position));
  const positions = phrase?.english_positions ?? [word.position];
  highlight((each) => each.sentence === sentence && positions.includes(each.word.position));
  $("reasons").replaceChildren(...reasons(word, sentence, phrase));
  $("why").hidden = false;
}

function* reasons(word, sentence, phrase) {
  const { french, links, context } = sentence.why;
  const linked = links.filter(([, i]) => i === word.position).map(([j]) => j);
  const covered = phrase?.french_positions ?? linked;
  const pair = [covered.map((j) => french[j]), phrase?.english ?? [word.text]];
  yield element("h3", "", pair.map(spelled).join(" → "));

  const tokens = french.flatMap((token, j) => [
    covered.includes(j) ? element("mark", "", token) : token,
    " ",
  ]);
  yield Object.assign(element("p", "", ...tokens), { lang: source.code, dir: "auto" });
  const origin = linked.length ? `comes from “${spelled(linked.map((j) => french[j]))}”` : "was added";
  const confidence = word.confidence === null ? "" : ` Confidence: ${word.confidence.toFixed(2)}.`;
  yield element("p", "faint", `“${word.text}” ${origin}.${confidence}`);
  if (sentence.warnings.length) {
    yield element("ul", "warnings", ...sentence.warnings.map((each) => element("li", "", each)));
  }

  if (phrase?.rivals.length) {
    yield element("div", "rivals", ...phrase.rivals.map(rival));
    const legend = "Each rival has the score that the sentence would lose with it, and what decided.";
    yield element("p", "faint", legend);
  } else yield element("p", "faint", "The search had no rival for these words.");

  const fired = context[word.position].map((f) => [`${f.french} if ${f.condition}`, f.weight]);
  if (fired.length) {
    const summary = element("summary", "", `Context features that fired for “${word.text}”`);
    yield element("details", "", summary, terms(fired));
  }
}

function rival({ english, margin, decided, reasons }) {
  const summary = element(
    "summary",
    "",
    element("b", "", spelled(english)),
    element("span", "number", signed(margin)),
    element("span", "faint", decided.replaceAll(" -", " −")),
  );
  return element("details", "", summary, terms(Object.entries(reasons)));
}

function terms(named) {
  const items = named.map(([name, term]) =>
    element("li", "", element("span", term < 0 ? "number against" : "number", signed(term)), name),
  );
  return element("ul", "terms", ...items);
}

function take(files) {
  if (files.length > 1) return report(new Error("Drop one file at a time."));
  file = files[0] ?? file;
  translate();
}

$("source").addEventListener("input", () => {
  file = null;
  clearTimeout(timer);
  timer = setTimeout(translate, settings.frontendTimeout);
});
$("presets").addEventListener("change", translate);
$("key").addEventListener("change", translate);
$("choose").addEventListener("click", () => $("file").click());
$("file").addEventListener("change", () => {
  take($("file").files);
  $("file").value = ""; // so that the same file can be chosen again
});
$("copy").addEventListener("click", async () => {
  await navigator.clipboard.writeText($("target").textContent);
  $("status").textContent = "Copied.";
});
for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", type === "dragover");
    if (type === "drop") take(event.dataTransfer.files);
  });
}

$("target").addEventListener("click", ({ target: node }) => {
  if (node.dataset.number) choose(words[node.dataset.number]);
});
$("target").addEventListener("keydown", (event) => {
  const n = Number(event.target.dataset.number);
  const steps = { ArrowLeft: n - 1, ArrowRight: n + 1, Home: 0, End: words.length - 1 };
  const next = words[steps[event.key]];
  if (!words[n] || event.altKey || event.ctrlKey || event.metaKey) return;
  if (event.key === "Enter" || event.key === " ") choose(words[n]);
  else if (!next) return;
  else if ($("why").hidden) moveTo(next.node);
  else choose(next);
  event.preventDefault();
});
function leave() {
  if ($("why").contains(document.activeElement)) $("target").querySelector('[tabindex="0"]').focus();
  close();
}
$("close").addEventListener("click", leave);
document.addEventListener("keydown", ({ key }) => key === "Escape" && leave());

$("pair").textContent = `${source.name} to ${target.name}`;
document.title = `smt: ${$("pair").textContent}`;
for (const [side, { code, name }] of Object.entries({ source, target })) {
  $(side).lang = code;
  $(`${side}-name`).textContent = name;
}
$("source").placeholder = `Type ${source.name}, or drop a file.`;
$("file").accept = settings.supportedFilesFormat.join();
$("lock").hidden = !settings.keyRequired;
for (const input of document.getElementsByName("preset")) {
  input.disabled = !settings.presets.includes(input.value);
  input.checked = input.value === settings.preset;
}
translate(); // what the browser restored, or the user has typed already
