// Every node of the page is made here, and text only ever becomes a text node: nothing is parsed as markup.

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else node.setAttribute(name, value);
  }
  node.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return node;
}

const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const byId = (id) => document.getElementById(id);
const refill = (node, ...children) => fill(node, {}, children);

const faint = (text) => html("span", {class: "faint"}, text);
const badge = (tone, text) => html("span", {class: `badge ${tone}`}, text);
const section = (title, ...content) => html("section", {class: "stack"}, html("h3", {}, title), content);
const cells = (tag, ...contents) => contents.map((content) => html(tag, {}, content));
const choice = (label, pressed, onclick) => html("button", {"aria-pressed": pressed, onclick}, label);

const SIGNS = {passed: "✓", failed: "✕", warned: "!", skipped: "–", plain: "·"};
const sign = (tone) => html("span", {class: "toned", "aria-hidden": true}, SIGNS[tone]);

const numberText = (number) => number.toLocaleString("en");
const plural = (number, noun) => (number === 1 ? noun : `${noun}s`);
const counted = (number, noun) => `${numberText(number)} ${plural(number, noun)}`;
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const clockText = (seconds) => `${seconds.toFixed(3)}s`;

function durationText(seconds) {
  if (seconds < 0.9995) return `${(seconds * 1000).toFixed(seconds < 0.01 ? 1 : 0)}ms`;
  if (seconds < 9.95) return `${Number(seconds.toFixed(1))}s`;
  const whole = Math.round(seconds);
  if (whole < 60) return `${whole}s`;
  if (whole < 3600) return `${Math.floor(whole / 60)}m${whole % 60}s`;
  return `${Math.floor(whole / 3600)}h${Math.floor(whole / 60) % 60}m`;
}

function hasEveryWord(text, query) {
  const lowered = text.toLowerCase();
  return query.toLowerCase().split(/\s+/).every((word) => lowered.includes(word));
}

// All that the reader has chosen stands in the URL's fragment, so that a link shows the same.
const address = {
  get: (name) => new URLSearchParams(location.hash.slice(1)).get(name) ?? "",

  with(changes) {
    const settings = new URLSearchParams(location.hash.slice(1));
    for (const [name, value] of Object.entries(changes)) {
      if (value === "") settings.delete(name);
      else settings.set(name, value);
    }
    return `#${settings}`;
  },
  visit: (changes) => location.assign(address.with(changes)),
  // Leaves no entry in the history.
  amend: (changes) => location.replace(address.with(changes)),
};

