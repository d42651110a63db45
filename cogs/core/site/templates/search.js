// Without this script the page is simply the whole rulebook, so the box appears only now.
const box = document.querySelector("search input");
const status = document.querySelector("[role=status]");
const everything = status.textContent;
const fold = (text) =>
  text
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .replace(/[‘’‚ʼ]/g, "'")
    .replace(/["“”„]/g, " ")
    .replace(/ ?[=:] ?/g, "=")
    .toLowerCase();
const rules = [...document.querySelectorAll("#rules > li")].map((item) => [item, fold(item.textContent)]);

function search() {
  const words = fold(box.value).trim().replace(/^'(.+)'$/, "$1").split(/\s+/).filter(Boolean);
  for (const [item, text] of rules) item.hidden = !words.every((word) => text.includes(word));
  document.querySelector("#contents").hidden = words.length > 0;
  const found = rules.filter(([item]) => !item.hidden).length;
  status.textContent = words.length ? `${found} of ${everything}` : everything;
}

box.parentElement.hidden = false;
box.addEventListener("input", search);
addEventListener("pageshow", search);
