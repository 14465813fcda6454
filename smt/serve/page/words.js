// A sentence's English as pieces {text, word}, where `word` is the server's token, if it is one.
const split = (text) => text.match(/[\p{L}\p{M}\p{N}]+|\s+|./gsu) ?? [];
export const textOf = (pieces) => pieces.map((each) => each.text).join("");
export const isWordy = (text) => /[\p{L}\p{N}]/u.test(text);

export function piecesOf(words) {
  const pieces = words.flatMap((word) => [
    { text: word.before },
    { text: word.text, word: word.position === undefined ? undefined : word },
  ]);
  return pieces.filter((each) => each.text);
}

// The pieces of an edited text. Those in a longest common subsequence with the old keep their words.
export function aligned(pieces, edited) {
  const old = pieces.flatMap(({ text, word }) => (word ? split(text).map((t) => [t, word]) : []));
  const parts = split(edited);
  // common[i][k] is that subsequence's length for parts from i, and old from k.
  const common = Array.from({ length: parts.length + 1 }, () => new Uint16Array(old.length + 1));
  for (let i = parts.length - 1; i >= 0; i--) {
    for (let k = old.length - 1; k >= 0; k--) {
      const skipping = Math.max(common[i + 1][k], common[i][k + 1]);
      common[i][k] = parts[i] === old[k][0] ? common[i + 1][k + 1] + 1 : skipping;
    }
  }
  const found = [];
  let k = 0;
  for (const [i, text] of parts.entries()) {
    while (k < old.length && text !== old[k][0] && common[i][k + 1] > common[i + 1][k]) k++;
    const word = text === old[k]?.[0] ? old[k++][1] : undefined;
    if (word && found.at(-1)?.word === word) found.at(-1).text += text;
    else found.push({ text, word });
  }
  return found;
}

// The text before, of and after the words at these positions. A tag among them goes after.
export function around(pieces, positions) {
  const isOwn = ({ word }) => positions.includes(word?.position);
  const [start, end] = [pieces.findIndex(isOwn), pieces.findLastIndex(isOwn) + 1];
  const others = pieces.slice(start, end).filter((each) => each.word && !isOwn(each));
  const own = pieces.slice(start, end).filter((each) => !others.includes(each));
  return [pieces.slice(0, start), own, [...others, ...pieces.slice(end)]].map(textOf);
}

const capitalized = (text) => text.replace(/\p{L}/u, (letter) => letter.toUpperCase());

// Rivals come in lower case, so each takes the capitals of the words that it would replace.
export function cased(rival, [before, old]) {
  if (/\p{Lu}{2}/u.test(before + old) && !/\p{Ll}/u.test(before + old)) return rival.toUpperCase();
  const isCapital = /^\P{L}*\p{Lu}/u.test(old);
  const isName = isWordy(before) && isCapital && old !== "I" && !/\s\p{Ll}/u.test(old);
  if (isName) rival = rival.replace(/\p{L}{4,}|^\p{L}+$/gu, capitalized);
  const names = split(old).slice(isWordy(before) ? 0 : 1).filter((word) => /\p{Lu}/u.test(word));
  const named = (word) => [...names, "I"].find((name) => name.toLowerCase() === word) ?? word;
  const text = split(rival).map(named).join("");
  return isCapital && !isWordy(before) ? capitalized(text) : text;
}

const CLINGS = /^([,.;:!?)\]%…]|['’](s|re|ve|ll|d|m)?\b|n['’]t\b)/;
const VOWEL_SOUND = /^(?!eu|one\b|once|u[bcfkrst][aeiou]|uni(?![mn]))([aeiou]|hour|honest|hono|heir)/i;

// The sentence with a rival in place of the old words, and the spaces and a/an mended around it.
export function replaced([before, old, after], rival, language) {
  if (!rival && !isWordy(before) && /^\p{Lu}/u.test(old)) after = capitalized(after);
  if (!rival && !/\S$/.test(before)) after = after.trimStart();
  const rest = rival + after;
  if (CLINGS.test(rest)) before = before.trimEnd();
  else if (rival && CLINGS.test(old) && /\S$/.test(before)) before += " ";
  const article = (a, next) => a + (VOWEL_SOUND.test(next.trimStart()) ? "n" : "");
  if (language !== "en") return (before + rest).trim();
  before = before.replace(/(^A|(?<=\s)a)n?(?= $)/, (_, a) => article(a, rest));
  rival = rival.replace(/(^A|(?<=^|\s)a)n?$/, (_, a) => article(a, after));
  return (before + rival + after).trim();
}
