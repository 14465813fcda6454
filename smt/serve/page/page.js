// The text or file that goes in, and the copy or file that comes out.
import { $, element, keep, kept, megabytes, post, report, request, restart, say } from "./common.js";
import { settings, source, target } from "./common.js";
import * as review from "./review.js";

const MOST_KEPT = 2e6; // bytes of a file that can outlast a reload
let file = null; // translated in place of the text. It is a copy, so the edits always fit it
let original = null; // the same file on the disk
let translated = null; // {name, blob} of the file before any edit
let timer;

const preset = () => document.querySelector("[name=preset]:checked").value;

// From the first keystroke until the new translation is shown, the old one cannot be used.
function setBusy(isBusy) {
  $("sentences").ariaBusy = String(isBusy);
  $("sentences").inert = $("copy").disabled = $("save").disabled = isBusy;
}

function begin() {
  review.finishEditing();
  clearTimeout(timer);
  restart("saving");
  setBusy(true);
  return restart("translation");
}

async function translate() {
  const [signal, chosen] = [begin(), preset()];
  $("source").hidden = Boolean(file);
  $("close-file").hidden = !file;
  $("source-name").textContent = file?.name ?? source.name;
  say(file || $("source").value.trim() ? "Translating…" : "");
  let sentences = [];
  try {
    sentences = await (file ? translateFile : translateText)(signal);
  } catch (error) {
    report(error);
  }
  if (signal.aborted) return;
  review.show(sentences, chosen);
  setBusy(false);
}

async function translateText(signal) {
  const q = $("source").value;
  if (!q.trim()) return [];
  if ([...q].length > settings.charLimit) {
    const most = settings.charLimit.toLocaleString("en");
    throw new Error(`The text has over ${most} characters. Translate it in parts, or as a file.`);
  }
  const answer = await post("translate", { q, preset: preset(), review: true }, signal);
  say("");
  // JSON and XLIFF come back whole, with no sentences to review.
  const words = [{ before: answer.translatedText, text: "" }];
  const whole = { before: "", source: q, words, warnings: [], isWhole: true };
  return answer.sentences.length ? answer.sentences : [whole];
}

// The server gives a file only once, so it is fetched at once.
async function upload(fields, signal) {
  const answer = await post("translate_file", { file, preset: preset(), ...fields }, signal);
  const place = answer.translatedFileUrl.split("/").pop();
  const blob = await (await request(`download_file/${place}`, { signal })).blob();
  return { ...answer, blob, name: decodeURIComponent(place.slice(place.indexOf(".") + 1)) };
}

async function translateFile(signal) {
  translated = await upload({ review: true }, signal);
  const { sentences, sentenceCount: all, name, warnings } = translated;
  if (!all) throw new Error(`${file.name} has no text to translate.`);
  const notes = [`Save gives ${name}.`];
  if (sentences.length < all) notes.push(`It has all ${all} sentences; here are the first ${sentences.length}.`);
  notes.push(...warnings.slice(0, 3).map((warning) => `${warning}.`));
  if (warnings.length > 3) notes.push("There are more such warnings.");
  // A browser refuses to read a file that has changed since it was chosen.
  const isStale = await original?.arrayBuffer().then(() => false, () => true);
  if (isStale) notes.push(`${file.name} has changed since it was dropped: drop it again for the new text.`);
  signal.throwIfAborted();
  say(notes.join(" "));
  return sentences;
}

async function take(files, isFolder) {
  const [chosen] = files;
  if (!chosen) return;
  try {
    if (files.length > 1) throw new Error("Drop one file at a time.");
    const { name, size } = chosen;
    if (isFolder) throw new Error(`${name} is a folder. Drop one of its files.`);
    if (size > settings.uploadLimit) {
      throw new Error(`${name} is over ${megabytes(settings.uploadLimit)}. Split it into smaller files.`);
    }
    const bytes = await chosen.arrayBuffer().catch(() => {
      throw new Error(`${name} cannot be read. It may be a folder, or have been moved or changed.`);
    });
    if (!size) throw new Error(`${name} is empty.`);
    original = chosen;
    setFile(name, new Uint8Array(bytes));
  } catch (error) {
    report(error);
  }
}

function setFile(name, bytes) {
  file = name ? new File([bytes], name) : null;
  keep("name", name);
  const isSmall = bytes?.length <= MOST_KEPT;
  keep("bytes", isSmall ? Array.from(bytes, (byte) => String.fromCharCode(byte)).join("") : null);
  translate();
}

async function save() {
  if (!review.finishEditing()) return;
  let saved = file ? translated : { name: "translation.txt", blob: new Blob([review.english(), "\n"]) };
  const targets = file && review.targets();
  try {
    say("Saving…");
    if (targets) saved = await upload(targets, restart("saving"));
  } catch (error) {
    return report(error);
  }
  const href = URL.createObjectURL(saved.blob);
  Object.assign(element("a"), { href, download: saved.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  say(`Saved as ${saved.name}.`);
}

// Browsers give navigator.clipboard only to HTTPS and localhost. The older command works anywhere.
function copy() {
  if (!review.finishEditing()) return;
  const field = Object.assign(element("textarea"), { value: review.english(), readOnly: true });
  $("toolbar").append(field);
  field.focus({ preventScroll: true });
  field.select();
  const isCopied = document.execCommand("copy");
  field.remove();
  $("copy").focus({ preventScroll: true });
  const isPart = file && translated.sentences.length < translated.sentenceCount;
  if (isCopied) say(isPart ? "Copied the sentences shown. Save gives them all." : "Copied.");
  else report(new Error("The browser does not allow copying. Use Save."));
}

$("source").addEventListener("input", () => {
  keep("text", $("source").value);
  begin();
  timer = setTimeout(translate, settings.frontendTimeout);
});
$("presets").addEventListener("change", () => {
  keep("preset", preset());
  translate();
});
$("key").addEventListener("change", translate);
$("choose").addEventListener("click", () => $("file").click());
$("file").addEventListener("change", () => {
  take([...$("file").files]);
  $("file").value = ""; // so that the same file can be chosen again
});
$("close-file").addEventListener("click", () => setFile(null));
$("previous").addEventListener("click", () => review.step(-1));
$("next").addEventListener("click", () => review.step(1));
$("copy").addEventListener("click", copy);
$("save").addEventListener("click", save);
addEventListener("pagehide", review.finishEditing);
for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, (event) => {
    const { types, files, items } = event.dataTransfer;
    if (!types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", type === "dragover");
    if (type === "drop") take([...files], [...items].some((each) => each.webkitGetAsEntry()?.isDirectory));
  });
}

$("pair").textContent = `${source.name} to ${target.name}`;
document.title = `smt: ${$("pair").textContent}`;
$("source").lang = source.code;
$("source").placeholder = `Type ${source.name}, or drop a file.`;
$("source").value ||= kept("text") ?? "";
$("file").accept = settings.supportedFilesFormat.join();
$("lock").hidden = !settings.keyRequired;
$("memory").textContent = settings.suggestions
  ? "What you edit or accept goes into the server's translation memory."
  : "This server has no translation memory to add to, so edits last as long as this tab.";
const first = settings.presets.includes(kept("preset")) ? kept("preset") : settings.preset;
for (const input of document.getElementsByName("preset")) {
  input.disabled = !settings.presets.includes(input.value);
  input.checked = input.value === first;
}
const [name, bytes] = [kept("name"), kept("bytes")];
if (name && bytes) file = new File([Uint8Array.from(bytes, (each) => each.charCodeAt(0))], name);
await translate();
if (name && !bytes && !file) say(`Drop ${name} again: it was too large to keep. Your edits are kept.`);
