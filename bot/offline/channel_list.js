// Lists the channels, DMs and threads, and says when an action was lost. This is appended to the preview's app.js.
{
  const layout = document.getElementById("channel-layout");
  const list = Object.assign(document.createElement("nav"), { id: "places", ariaLabel: "Channels" });
  const warning = Object.assign(document.createElement("p"), { id: "not-completed", role: "alert", hidden: true });
  warning.textContent = "That was not completed, most likely because a new post had just arrived. Please try again.";
  layout.prepend(list);
  document.getElementById("channel-timeline").after(warning);

  // On a wide page the preview opens its own index of messages, which would crowd this list.
  document.querySelector("#messages-toggle[aria-expanded=true]")?.click();

  const MARKS = { channel: "#", dm: "@", thread: "↳" };
  const open = (id) => dispatch("viewer", { viewer_id: ui.viewer.value, channel_id: id });
  let drawn = "";

  function draw() {
    const { places = [], channelId } = state.snapshot ?? {};
    const here = places.find((place) => place.id === channelId);
    if (here?.kind === "dm") ui.channelName.textContent = here.name;
    if (here) layout.querySelector(".channel-hash").textContent = MARKS[here.kind];
    // The preview's own notice is small print in its toolbar. A list of suggestions that was lost needs none.
    const isQuery = /^(autocomplete|browse|configure)_/.test(state.lastActionKind);
    warning.hidden = isQuery || !/not completed|uncertain/.test(ui.action.textContent);
    if (drawn === (drawn = JSON.stringify([places, channelId]))) return;
    list.replaceChildren(
      ...places.map((place) => {
        const button = Object.assign(document.createElement("button"), { type: "button", title: place.name });
        button.textContent = `${MARKS[place.kind]} ${place.name}`;
        button.ariaCurrent = String(place === here);
        button.onclick = () => open(place.id);
        return button;
      }),
    );
    list.querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }
  // The preview writes its status whenever it has drawn anything.
  new MutationObserver(draw).observe(ui.action, { childList: true });

  // A thread has the id of its post. A link to a post must not lead to the real Discord.
  document.getElementById("channel-message-list").addEventListener("click", (event) => {
    if (event.target.closest(".thread-summary")) open(event.target.closest("article").dataset.messageId);
    const link = /discord\.com\/channels\/\d+\/(\d+)(?:\/(\d+))?/.exec(event.target.closest("a")?.href);
    if (!link) return;
    event.preventDefault();
    if (link[1] !== state.snapshot.channelId) open(link[1]);
    else if (link[2]) dispatch("focus", { target_id: link[2] });
  });
}
