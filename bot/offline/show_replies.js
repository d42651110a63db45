// Scrolls a reply into view. The preview leaves it off screen, so pressing a button would seem to do nothing.
{
  const timeline = document.getElementById("channel-timeline");
  const posts = () => [...timeline.querySelectorAll("article[data-message-id]")];
  const idOf = (post) => BigInt(post.dataset.messageId);
  // This is the newest post's id when the visitor last did something, or null once they scroll for themselves.
  let seen = null;
  // Until the visitor does something, a channel stays on its newest post, while pictures and fonts move the rest.
  let [shown, justOpened] = ["", true];

  for (const event of ["pointerdown", "keydown"]) {
    addEventListener(event, () => ([seen, justOpened] = [posts().map(idOf).at(-1) ?? null, false]), true);
  }
  for (const event of ["wheel", "touchmove"]) {
    addEventListener(event, () => ([seen, justOpened] = [null, false]), { passive: true });
  }

  const observer = new ResizeObserver(() => {
    const view = `${state.snapshot?.viewerId} ${state.snapshot?.channelId}`;
    if (view !== shown) [shown, seen, justOpened] = [view, null, true];
    const first = justOpened ? posts().at(-1) : seen !== null && posts().find((post) => idOf(post) > seen);
    if (!first) return;
    timeline.scrollTop += first.getBoundingClientRect().top - timeline.getBoundingClientRect().top;
    // The preview restores the position of the last scroll event, and the browser's own comes a frame too late.
    timeline.dispatchEvent(new Event("scroll"));
  });
  observer.observe(document.getElementById("channel-message-list"));
  observer.observe(timeline);
}
