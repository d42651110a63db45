// Searches the records that the scripts before this one have listed. Players' words reach the page only as text.
const box = document.querySelector("[role=search] input");
const [status, list, more, hints] = ["[role=status]", "#results", "main button", "#hints"].map((each) =>
  document.querySelector(each),
);
const KINDS = ["rule", "former rule", "ruling", "proposal"];
const SYNONYMS = { rule: ["§", "r", "rules", "section"], proposal: ["p", "prop"], dispute: ["ruling", "case", "cfj"] };
const NUMBER = String.raw`\d+[a-z]?(?:\.\d+[a-z]?)*`;
const TONES = new Map(Object.entries({ open: "open", passed: "passed", defeated: "defeated", forced: "warning" }));
const AT_ONCE = 50;

const fold = (text) =>
  text
    .normalize("NFKD")
    .replace(/\p{M}|\u200b/gu, "")
    .replace(/[‘’‚ʼ]/g, "'")
    .replace(/[“”„‟«»]/g, '"')
    .replace(/[‐‑–—]/g, "-")
    .toLowerCase()
    .replace(/ς/g, "σ");
const literal = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

const everything = (globalThis.records ?? []).map((record, place) => ({
  ...record,
  place,
  names: record.names.map(fold),
  folded: fold([record.heading, record.texts, ...record.marks].join(" · ")),
}));
// This has what each word before a number means. A game's own kinds, such as "cfj", replace the synonyms.
const nouns = new Map(Object.entries(SYNONYMS).flatMap(([noun, words]) => [noun, ...words].map((word) => [word, noun])));
for (const name of everything.flatMap((record) => record.names).filter((each) => each.includes(" "))) {
  const noun = name.replace(/ \S+$/, "");
  nouns.set(noun, noun);
}
const anyNoun = [...nouns.keys()].sort((a, b) => b.length - a.length).map(literal).join("|");
const TERM = new RegExp(
  [
    String.raw`"(?<phrase>[^"]*)"?`,
    String.raw`'(?<single>\S.*?)'(?=\s|$)`,
    String.raw`(?<noun>${anyNoun})\.? ?(?:#|no\.? ?)?0*(?<number>${NUMBER})[.,;:?]?(?=\s|$)`,
    String.raw`(?<word>[^\s"]+)`,
  ].join("|"),
  "g",
);

// A number matches only as a whole, so that "rule 1" is not found in "rule 14" or "rule 1.2".
function pattern(words, isWhole) {
  const body = literal(words).replace(/ ?[=:] ?/g, " ?[=:] ?").replace(/ (?!\?)/g, "\\s+");
  const start = /^\d/.test(words) ? "(?<!\\d|\\d\\.)" : isWhole && /^[a-z]/.test(words) ? "(?<![a-z\\d])" : "";
  const end = /\d$/.test(words) ? "(?![a-z\\d]|\\.\\d)" : isWhole && /[a-z]$/.test(words) ? "(?![a-z\\d])" : "";
  return new RegExp(start + body + end);
}

// Each term has a pattern to find in a record's words, and some also have a name that a record may go by.
function termsOf(typed) {
  return [...typed.replace(/ ?= ?/g, "=").matchAll(TERM)].flatMap(({ groups }) => {
    const name = groups.noun ? `${nouns.get(groups.noun)} ${groups.number}` : null;
    const spelled = groups.noun?.length > 1 ? `${groups.noun} ${groups.number}` : name;
    const words = (spelled ?? groups.phrase ?? groups.single ?? groups.word.replace(/(?<=.)[.,;:?!]+$/, "")).trim();
    const isTag = /^%[a-z]/.test(groups.word ?? "");
    return words ? [{ name: isTag ? words : name, pattern: pattern(words, isTag || !groups.word) }] : [];
  });
}

function find(typed, terms) {
  const isNamed = (record, term) => record.names.includes(term.name);
  const named = terms.every((term) => term.name) ? everything.filter((each) => terms.some((term) => isNamed(each, term))) : [];
  const bare = typed.match(`^#?(${NUMBER})$`)?.[1];
  const hasNumber = (record) => Boolean(bare) && record.names.some((name) => name.endsWith(` ${bare}`));
  const hasEvery = (record) => terms.every((term) => isNamed(record, term) || term.pattern.test(record.folded));
  const found = named.length ? named : everything.filter((record) => hasNumber(record) || hasEvery(record));
  const rank = (record) => [
    hasNumber(record) ? 0 : terms.every((term) => term.pattern.test(fold(record.heading))) ? 1 : 2,
    KINDS.indexOf(record.kind),
    record.kind.endsWith("rule") ? record.place : -record.place,
  ];
  const ranked = found.map((record) => [rank(record), record]);
  ranked.sort(([a], [b]) => a[0] - b[0] || a[1] - b[1] || a[2] - b[2]);
  return { found: ranked.map(([, record]) => record), lacking: terms.length === 1 && !named.length && terms[0].name };
}

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

// Folding changes a text's length, so each folded character is traced back to its place in the text.
function excerpt(text, terms) {
  const letters = [...text];
  const folded = letters.map(fold);
  const places = [...folded.flatMap((each, place) => Array(each.length).fill(place)), letters.length];
  const hit = terms.map((term) => term.pattern.exec(folded.join(""))).find(Boolean);
  const [start, end] = hit ? [places[hit.index], places[hit.index + hit[0].length]] : [0, 0];
  const from = start > 60 ? Math.min(letters.indexOf(" ", start - 60) + 1 || start, start) : 0;
  const to = Math.min(letters.indexOf(" ", end + 140) + 1 || Infinity, end + 160);
  const part = (a, b) => letters.slice(a, b).join("");
  const marked = hit ? [element("mark", "", part(start, end))] : [];
  return [from ? "… " : "", part(from, start), ...marked, part(end, to), to < letters.length ? "…" : ""];
}

function card(record, terms, day) {
  const tags = record.marks.flatMap((mark) => [" ", element("span", `tag ${TONES.get(mark) ?? ""}`, mark)]);
  const link = element("a", "whole", element("span", "lead", record.heading), ...tags);
  link.append(element("div", "aside", ...excerpt(record.texts, terms)));
  link.href = record.address + (day && record.kind.endsWith("rule") ? `?on=${day}` : "");
  return element("li", "", link);
}

function search(limit = AT_ONCE) {
  const whole = fold(box.value).replace(/\s+/g, " ").trim();
  const [, typed, day] = whole.match(/^(.+) (?:as of|on) (\d{4}-\d\d-\d\d)$/) ?? [whole, whole];
  const terms = termsOf(typed);
  const { found, lacking } = terms.length ? find(typed, terms) : { found: [] };
  const count = found.length ? `${found.length} ${found.length === 1 ? "result" : "results"}` : "Nothing was found";
  status.textContent = !terms.length ? "" : lacking ? `There is no ${lacking}.${found.length ? " These mention it." : ""}` : count;
  list.replaceChildren(...found.slice(0, limit).map((record) => card(record, terms, day)));
  hints.hidden = found.length > 0;
  more.hidden = found.length <= limit;
  more.onclick = () => search(limit + AT_ONCE);
}

box.value ||= new URLSearchParams(location.search).get("q") ?? "";
search();
box.addEventListener("input", () => {
  search();
  history.replaceState(null, "", `?${new URLSearchParams({ q: box.value })}`);
});
