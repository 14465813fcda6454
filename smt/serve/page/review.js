// The sentences side by side: their flags, stepping through them, and the reviewer's edits.
import { $, button, element, keep, kept, post, report, restart, say } from "./common.js";
import { settings, source, target } from "./common.js";
import { panel, phraseOf } from "./why.js";
import { aligned, isWordy, piecesOf, textOf } from "./words.js";

// {text, isLearned} by the French, so an edit holds for each repeat, and when the text is retyped.
const edits = new Map(kept("edits"));
let rows = []; // the server's sentences, each with its `node` and its `machine` pieces
let current = null; // the row that Previous and Next count from
let editing = null; // {row, field}
let explained = null; // the row whose panel is open
let learning = Promise.resolve(); // edits reach the memory in the order they were made

const englishOf = (row) => edits.get(row.source)?.text ?? textOf(row.machine);
const isOpen = (row) => row.doubtful && !edits.has(row.source);
const percent = (share) => `${Math.round(100 * share)}%`;

export const english = () => rows.map((row) => row.before + englishOf(row)).join("").replace(/^\n+/, "");

// What the server needs to write a file as the page shows it.
export function targets() {
  const shown = new Map();
  for (const row of rows) {
    // Formatting can give the same French two translations, which the server then finds again.
    const text = englishOf(row);
    shown.set(row.source, !shown.has(row.source) || shown.get(row.source) === text ? text : "");
  }
  const pairs = [...shown].filter(([, text]) => text);
  const edited = pairs.filter(([french]) => edits.has(french));
  const json = (entries) => JSON.stringify(Object.fromEntries(entries));
  return edited.length ? { shown: json(pairs), edits: json(edited) } : null;
}

export function show(sentences, preset) {
  closePanel();
  current = editing = null;
  rows = sentences.map((sentence) => {
    const node = Object.assign(element("li"), { tabIndex: -1 });
    const row = { ...sentence, preset, node, machine: piecesOf(sentence.words) };
    node.addEventListener("focusin", () => setCurrent(row));
    draw(row);
    return row;
  });
  $("sentences").replaceChildren(...rows.map((row) => row.node));
  $("tools").hidden = $("hint").hidden = !rows.length;
  count();
}

function count() {
  const open = rows.filter(isOpen).length;
  const all = `${rows.length} sentence${rows.length === 1 ? "" : "s"}`;
  const rest = rows.some((row) => row.doubtful) ? "none left to check" : "none flagged";
  const text = open ? `${open} of ${all} to check` : `${all}, ${rest}`;
  $("count").textContent = rows[0]?.isWhole ? "To review its sentences, drop it as a file" : text;
  $("previous").disabled = $("next").disabled = !open;
}

function setCurrent(row) {
  current?.node.classList.remove("current");
  (current = row).node.classList.add("current");
}

// Go to the next sentence to check (1) or the previous one (-1), round the end if need be.
export function step(direction) {
  if (!finishEditing()) return;
  const order = direction > 0 ? rows : [...rows].reverse();
  const row = order.slice(order.indexOf(current) + 1).find(isOpen) ?? order.find(isOpen);
  row?.node.focus({ preventScroll: true });
  row?.node.scrollIntoView({ block: "nearest" });
}

function draw(row) {
  const edit = edits.get(row.source);
  const text = englishOf(row);
  const isChanged = text !== textOf(row.machine);
  row.pieces = isChanged ? aligned(row.machine, text) : row.machine;
  const words = row.pieces.map((piece) => wordNode(piece, row, Boolean(edit)));
  words.find((each) => each.role)?.setAttribute("tabindex", 0); // one stop for Tab, arrows within
  const buttons = [button("Edit", () => startEditing(row))];
  if (!edit || (settings.suggestions && !edit.isLearned)) {
    buttons.push(button("Accept", () => finishEditing() && approve(row, englishOf(row))));
  }
  if (isChanged) buttons.push(button("Undo", () => finishEditing() && undo(row)));
  row.node.className = `row ${edit ? "checked" : row.doubtful ? "flagged" : ""}`;
  row.node.classList.toggle("current", row === current);
  row.node.replaceChildren(
    Object.assign(element("p", "french", row.source), { lang: source.code, dir: "auto" }),
    element(
      "div",
      "",
      Object.assign(element("p", "english", ...words), { lang: target.code, dir: "auto" }),
      element("ul", "notes", ...notes(row, edit, isChanged)),
    ),
    element("div", "buttons", ...(row.isWhole ? [] : buttons)),
  );
}

function* notes(row, edit, isChanged) {
  if (edit) {
    const place = edit.isLearned ? ", and in the memory" : "";
    yield element("li", "", `${isChanged ? "Edited" : "Accepted"}${place}.`);
    return;
  }
  const reasons = row.warnings.map((each) => `${each.replace(/^./, (c) => c.toUpperCase())}.`);
  if (row.doubtful && !reasons.length) reasons.push("The model is unsure of this sentence.");
  for (const reason of reasons) yield element("li", "warning", reason);
  if (row.fromMemory) yield element("li", "", "From the memory.");
  else if (row.matchPair) {
    yield element("li", "", `${percent(row.match)} match in the memory: ${row.matchPair.join(" → ")}`);
  }
}

function wordNode(piece, row, isChecked) {
  const { text, word } = piece;
  if (!word || !isWordy(text)) return text;
  const isDoubtful = word.doubtful && !isChecked;
  return (piece.node = Object.assign(element("span", isDoubtful ? "word doubtful" : "word", text), {
    role: "button",
    tabIndex: -1,
    title: isDoubtful ? "doubtful" : "",
    onclick: () => explain(row, piece),
    onkeydown: (event) => onWordKey(event, row, piece),
  }));
}

function onWordKey(event, row, piece) {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  const words = row.pieces.filter((each) => each.node);
  const n = words.indexOf(piece);
  const next = words[{ ArrowLeft: n - 1, ArrowRight: n + 1, Home: 0, End: words.length - 1 }[event.key]];
  if (event.key === "Enter" || event.key === " ") explain(row, piece);
  else if (!next) return;
  else if (explained) explain(row, next);
  else focusWord(row, next);
  event.preventDefault();
}

function focusWord(row, piece) {
  for (const { node } of row.pieces) if (node) node.tabIndex = node === piece.node ? 0 : -1;
  piece.node.focus();
}

async function explain(row, piece) {
  if (!finishEditing() || !row.pieces.includes(piece)) return;
  focusWord(row, piece);
  let phrase;
  try {
    phrase = await phraseOf(piece.word, row, restart("explanation"));
  } catch (error) {
    return report(error);
  }
  closePanel();
  explained = row;
  for (const { node, word } of row.pieces) {
    node?.classList.toggle("chosen", phrase.english_positions.includes(word.position));
  }
  markFrench(row, phrase.french_positions);
  row.node.append(panel(piece.word, phrase, row.pieces, (text) => approve(row, text), closePanel));
  $("why").scrollIntoView({ block: "nearest" });
}

function markFrench(row, positions) {
  const characters = [...row.source]; // the server counts code points
  let done = 0;
  const upTo = (end) => characters.slice(done, (done = Math.max(done, end))).join("");
  const places = positions.map((j) => row.places[j]).filter(Boolean);
  const parts = places.flatMap(([start, end]) => [upTo(start), element("mark", "", upTo(end))]);
  row.node.querySelector(".french").replaceChildren(...parts, upTo(characters.length));
}

function closePanel() {
  restart("explanation");
  if (!explained) return;
  if ($("why")?.contains(document.activeElement)) explained.node.querySelector('[tabindex="0"]').focus();
  $("why")?.remove();
  markFrench(explained, []);
  for (const { node } of explained.pieces) node?.classList.remove("chosen");
  explained = null;
}

function startEditing(row) {
  if (!finishEditing()) return;
  closePanel();
  const field = Object.assign(element("textarea"), { value: englishOf(row), lang: target.code });
  field.ariaLabel = `The ${target.name} of this sentence`;
  field.oninput = () => (field.style.height = `${field.scrollHeight + 2}px`);
  field.onkeydown = (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    done();
  };
  const done = () => approve(row, field.value);
  editing = { row, field };
  row.node.querySelector(".english").replaceWith(field);
  row.node.lastChild.replaceChildren(button("Done", done, "main"), button("Cancel", cancelEditing));
  field.oninput();
  field.focus();
}

function cancelEditing() {
  if (!editing) return;
  const { row } = editing;
  editing = null;
  draw(row);
  row.node.focus();
}

// Whatever the reviewer does next keeps an open edit. False if that edit was refused.
export function finishEditing() {
  if (!editing) return true;
  const { row, field } = editing;
  if (field.value !== englishOf(row)) return approve(row, field.value);
  cancelEditing();
  return true;
}

function approve(row, typed) {
  const text = typed.replace(/\s*[\n\r]\s*/g, " ").trim();
  const times = (whole, part) => whole.split(part).length;
  const lost = row.placeholders.find((each) => times(text, each) < times(row.source, each));
  if (lost || !text) {
    const problem = lost ? `Keep ${lost} in the translation: the file needs it.` : "The translation is empty.";
    report(new Error(problem));
    return false;
  }
  const edit = { text, isLearned: false };
  closePanel();
  editing = null;
  edits.set(row.source, edit);
  const repeats = redraw(row.source);
  row.node.focus({ preventScroll: true });
  say(repeats > 1 ? `This sentence comes ${repeats} times, and all now read the same.` : "");
  if (settings.suggestions) learning = learning.then(() => learn(row.source, edit));
  return true;
}

// The memory has no way to forget, so there the earlier translation is approved in place of the edit.
function undo(row) {
  if (settings.suggestions) return approve(row, textOf(row.machine));
  closePanel();
  edits.delete(row.source);
  redraw(row.source);
  row.node.focus({ preventScroll: true });
}

async function learn(french, edit) {
  try {
    await post("suggest", { q: french, s: edit.text });
    edit.isLearned = true;
    redraw(french);
  } catch (error) {
    report(new Error(`${error.message} The edit is kept here but is not in the memory: Accept tries again.`));
  }
}

// Draw each row of this French that is not in use, and return how many rows have it.
function redraw(french) {
  const own = rows.filter((row) => row.source === french);
  for (const row of own.filter((each) => each !== editing?.row && each !== explained)) {
    const hadFocus = row.node.contains(document.activeElement);
    draw(row);
    if (hadFocus) row.node.focus({ preventScroll: true });
  }
  keep("edits", [...edits]);
  count();
  return own.length;
}

document.addEventListener("keydown", ({ key }) => {
  if (key !== "Escape") return;
  closePanel();
  cancelEditing();
});
