// The panel for a chosen word: its French, the other translations, and the numbers behind them.
import { button, element, post, target } from "./common.js";
import { around, cased, isWordy, replaced } from "./words.js";

const MOST_RIVALS = 5;
const CLOSE = 1; // a margin under this is called close
// What it means to a translator that a rival loses on a group of the model's features.
const FAULTS = {
  "reads less naturally": ["fluent English", "English grammar", "usual in this kind of text"],
  "is a rarer translation": [
    "phrase probability", "times seen", "usual word choice", "word translation", "run of word pairs",
  ],
  "is further from the French": [
    "word-for-word match", "unlinked words", "keeps content words", "dropped words",
    "inserted words", "French words per word", "no extra negation", "copies and rules",
  ],
  "suits this context less": ["French context", "English context", "likely sense"],
  "is less usual in this field": ["usual in the field"],
  "changes a tense or a pronoun": ["keeps tenses and pronouns"],
  "has a less likely word order": ["word order", "order in noun phrases", "order of the nouns"],
  "is of a less likely length": ["length", "number of phrases"],
};

const signed = (number) => (number < 0 ? "−" : "+") + Math.abs(number).toFixed(2);
const quoted = (text) => (text ? `“${text}”` : "nothing");

// The French at these token positions as it was written, with … for a gap.
function frenchAt({ source, places }, positions) {
  const characters = [...source];
  const parts = positions.filter((j) => places[j]).map((j, n) => {
    const follows = positions[n - 1] === j - 1;
    const text = characters.slice(follows ? places[j - 1][1] : places[j][0], places[j][1]).join("");
    return n && !follows ? ` … ${text}` : text;
  });
  return parts.join("");
}

// The phrase that a word belongs to: its positions on both sides, its French, and its rivals.
export async function phraseOf(word, sentence, signal) {
  const { source: q, preset, links } = sentence;
  sentence.why ??= await post("explain", { q, preset }, signal);
  // The server translates the sentence again, and the memory may have changed the result since.
  const isSame = ["french", "english"].every((side) => `${sentence.why[side]}` === `${sentence[side]}`);
  const { phrases, context, regular } = isSame ? sentence.why : { phrases: [], context: [], regular: [] };
  const linked = links.filter(([, i]) => i === word.position).map(([j]) => j);
  const sharing = links.filter(([j]) => linked.includes(j)).map(([, i]) => i);
  const phrase = phrases.find((each) => each.english_positions.includes(word.position)) ?? {
    french_positions: linked,
    english_positions: sharing.every((i) => Math.abs(i - word.position) < sharing.length)
      ? [word.position, ...sharing]
      : [word.position],
    rivals: [],
  };
  const french = frenchAt(sentence, phrase.french_positions);
  let { rivals } = phrase;
  // The search weighs only rivals with the very same French, and a long phrase often has none.
  if (rivals.length < 2 && isWordy(french)) {
    const fields = { q: french.replaceAll(" …", ""), preset, alternatives: MOST_RIVALS };
    const { translatedText, alternatives } = await post("translate", fields, signal);
    // They come as sentences, with a capital that the French does not have.
    const lowered = (text) => text.replace(/^\p{Lu}(?!\p{Lu})/u, (letter) => letter.toLowerCase());
    const texts = [translatedText, ...alternatives].map(/^\p{Lu}/u.test(french) ? String : lowered);
    rivals = [...rivals, ...texts.map((text) => ({ text }))];
  }
  return { ...phrase, french, rivals, regular, context: context[word.position] ?? [] };
}

// `choose` gets the whole sentence with a rival in it.
export function panel(word, phrase, pieces, choose, close) {
  const parts = around(pieces, phrase.english_positions);
  const [, english] = parts;
  const seen = new Set([english.toLowerCase()]);
  const rivals = phrase.rivals
    .filter(({ text }) => !seen.has(text.toLowerCase()) && seen.add(text.toLowerCase()))
    .slice(0, MOST_RIVALS)
    .map((rival) => ({ ...rival, text: cased(rival.text, parts) }));
  const items = rivals.map((rival) => {
    const use = () => choose(replaced(parts, rival.text, target.code));
    const label = rival.text || "(leave it out)";
    return element("li", "", button(label, use), element("span", "faint", verdict(rival)));
  });
  const title = phrase.french
    ? `${quoted(phrase.french)} became ${quoted(english)}`
    : `${quoted(english)} was added, and has no French of its own`;
  const lead = items.length ? "Choose another translation to use it:" : whyAlone(phrase, english);
  return Object.assign(
    element(
      "section",
      "",
      element("div", "bar", element("h3", "", title), button("Close", close)),
      element("p", "faint", lead),
      element("ul", "rivals", ...items),
      ...numbers(word, rivals, phrase),
    ),
    { id: "why", ariaLabel: "Other translations" },
  );
}

function whyAlone({ french }, english) {
  const remedy = "Use Edit to change it.";
  if (!french) return remedy;
  if (french.toLowerCase() === english.toLowerCase()) return `It is kept as written. ${remedy}`;
  if (/\d/.test(french)) return `Numbers, dates and amounts are converted by rule. ${remedy}`;
  return `The model or the glossary gives only this translation. ${remedy}`;
}

function verdict({ margin, reasons }) {
  if (margin === undefined) return "a translation of these words on their own";
  if (margin < 0.005) return "as good, by the model's score";
  const losses = new Map();
  for (const [name, term] of Object.entries(reasons)) {
    const fault = Object.keys(FAULTS).find((each) => FAULTS[each].includes(name));
    const key = fault ?? `does worse on ${name}`;
    losses.set(key, (losses.get(key) ?? 0) + term);
  }
  const [[worst]] = [...losses].sort((a, b) => b[1] - a[1]);
  return margin < CLOSE ? `close, but ${worst}` : worst;
}

// The server's margins favour the chosen words. Here each is the rival's own gain or loss.
function numbers(word, rivals, { context, regular }) {
  const parts = regular.length ? [element("p", "", `Regular French: ${regular.join(" ")}`)] : [];
  if (word.confidence !== null) {
    const chance = `${Math.round(100 * word.confidence)}%`;
    parts.push(element("p", "", `The chance that a translator would use ${quoted(word.text)}: ${chance}.`));
  }
  for (const { text, margin, reasons } of rivals.filter((each) => each.reasons)) {
    const change = `${Math.abs(margin).toFixed(2)} ${margin < 0 ? "higher" : "lower"}`;
    parts.push(element("h4", "", `With ${quoted(text)}, the sentence scores ${change}`));
    parts.push(terms(Object.entries(reasons).map(([name, term]) => [name, -term])));
  }
  if (context.length) {
    parts.push(element("h4", "", `Context features that fired for ${quoted(word.text)}`));
    parts.push(terms(context.map((each) => [`${each.french} if ${each.condition}`, each.weight])));
  }
  return parts.length ? [element("details", "", element("summary", "", "The numbers"), ...parts)] : [];
}

function terms(named) {
  const items = named.map(([name, term]) =>
    element("li", "", element("span", term < 0 ? "number against" : "number", signed(term)), name),
  );
  return element("ul", "terms", ...items);
}
