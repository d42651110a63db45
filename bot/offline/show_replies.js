// A reply lands below the fold, where the preview leaves it, so a press would seem to do nothing.
{
  const timeline = document.getElementById("channel-timeline");
  const posts = () => [...timeline.querySelectorAll("article[data-message-id]")];
  const idOf = (post) => BigInt(post.dataset.messageId);
  // The newest post when the visitor last did something, or null once they scroll for themselves.
  let seen = null;

  for (const event of ["pointerdown", "keydown"]) {
    addEventListener(event, () => (seen = posts().map(idOf).at(-1) ?? null), true);
  }
  for (const event of ["wheel", "touchmove"]) addEventListener(event, () => (seen = null), { passive: true });

  new ResizeObserver(() => {
    const first = seen !== null && posts().find((post) => idOf(post) > seen);
    if (!first) return;
    timeline.scrollTop += first.getBoundingClientRect().top - timeline.getBoundingClientRect().top;
    // The preview puts back the position that it last heard of, and a real event would come a frame too late.
    timeline.dispatchEvent(new Event("scroll"));
  }).observe(document.getElementById("channel-message-list"));
}
