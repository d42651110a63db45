// Shows the rule as it read at the end of a chosen day. Without this script the page still has every version.
const section = document.querySelector("#as-of");
const [input, status, reading] = ["input", "[role=status]", "li"].map((each) => section.querySelector(each));
const newestFirst = [...document.querySelectorAll("#history > li")];

function describe(version) {
  if (!input.value) return `Choose a day to read the rule as that day ended (${status.dataset.zone}).`;
  const oldest = newestFirst.at(-1).dataset;
  if (!version && "imported" in oldest) return `The imported record of this rule begins on ${oldest.shown}.`;
  if (!version) return `It did not exist yet. It dates from ${oldest.shown}.`;
  const [now, next] = [version.dataset, version.previousElementSibling?.dataset];
  const span = next ? `from ${now.shown} until ${next.shown}` : `since ${now.shown}`;
  const name = version.querySelector(".lead").textContent + ("imported" in now ? " (imported)" : "");
  return `${name}. ${"stands" in now ? "In force" : "Not in force"} ${span}.`;
}

function show() {
  const version = newestFirst.find((each) => each.dataset.day <= input.value);
  status.textContent = describe(version);
  reading.hidden = !(version && "stands" in version.dataset);
  if (version) reading.replaceChildren(version.querySelector("template").content.cloneNode(true));
}

section.hidden = false;
input.value = new URLSearchParams(location.search).get("on") ?? "";
show();
if (input.value) section.scrollIntoView();
input.addEventListener("input", () => {
  show();
  history.replaceState(null, "", input.value ? `?on=${input.value}` : location.pathname);
});
