// What the other scripts share: elements, messages, requests, and what outlasts a reload.
export const $ = (id) => document.getElementById(id);
export const settings = await (await fetch("frontend/settings")).json();
export const { source, target } = settings.language;

// Whatever the user or the server wrote goes into the page as text nodes, never as markup.
export function element(name, className, ...children) {
  const node = Object.assign(document.createElement(name), className && { className });
  node.append(...children);
  return node;
}

export function button(label, onclick, className) {
  return Object.assign(element("button", className, label), { type: "button", onclick });
}

export function say(message) {
  $("error").textContent = "";
  $("status").textContent = message;
}

export function report(error) {
  if (error.name === "AbortError") return;
  say("");
  $("error").textContent = error.message;
}

export const megabytes = (bytes) => `${Math.round(bytes / 1e6)} MB`;

// The server words its refusals for programs and for the command line.
const REWORDINGS = [
  [/^Please contact.*API key$/, "This server needs its API key. Type it at the top of the page"],
  [/^Invalid API key$/, "That API key is wrong"],
  [/^(Invalid request|Slowdown): (.)/, (_, __, first) => first.toUpperCase()],
  [/^File format not.*/, "This kind of file cannot be translated; save it as .docx, .html or .txt"],
  [/a byte here is not valid .*/, "a character here is damaged; save the file again as UTF-8"],
  [/ \(it has a NUL\)/, ""],
  [/[,;] (or |and )?(give |use )?(--[a-z]|`smt ).*/, ""],
  [/^the request is over (.*); send it in parts/, "This is over $1; split it"],
  [/(\d[\d,]*) bytes/, (_, bytes) => megabytes(bytes.replaceAll(",", ""))],
  [/\.?$/, "."],
];

export async function request(route, options) {
  const response = await fetch(route, options).catch((error) => {
    if (error.name === "AbortError") throw error;
    throw new Error("The server does not answer. Is it still running?");
  });
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({ error: "The server is too busy" }));
  throw new Error(REWORDINGS.reduce((text, rule) => text.replace(...rule), error));
}

export async function post(route, fields, signal) {
  const all = { source: source.code, target: target.code, api_key: $("key").value, ...fields };
  const body = new FormData();
  for (const [name, value] of Object.entries(all)) body.set(name, value);
  const json = { body: JSON.stringify(all), headers: { "Content-Type": "application/json" } };
  return (await request(route, { method: "POST", signal, ...(all.file ? { body } : json) })).json();
}

// Cancel the last job of this name, so that the server drops its work, and give the next a signal.
const jobs = new Map();
export function restart(name) {
  jobs.get(name)?.abort();
  return jobs.set(name, new AbortController()).get(name).signal;
}

// Session storage ends with the tab. It may be full or switched off, and the page works without it.
export function keep(name, value) {
  try {
    sessionStorage.removeItem(name);
    sessionStorage.setItem(name, JSON.stringify(value));
  } catch {}
}

export function kept(name) {
  try {
    return JSON.parse(sessionStorage.getItem(name));
  } catch {
    return null;
  }
}
