const POLL_MS = 5_000;
const IDLE_MS = 3 * 60_000;

/**
 * Calls `refresh` when the shopper comes back, and now and then while they are around: nothing tells
 * the app of the model's later calls. A chat may hold many old copies of the app, so those that are
 * idle or scrolled away stay silent. Gives the function that stops it.
 */
export function watch(refresh: () => void): () => void {
  const stop = new AbortController();
  const { signal } = stop;
  let [activeAt, refreshedAt, isOnScreen] = [Date.now(), Date.now(), true];

  const refreshAfter = (pause: number) => {
    if (document.hidden || !isOnScreen || Date.now() - refreshedAt < pause) return;
    refreshedAt = Date.now();
    refresh();
  };
  const onActivity = () => (activeAt = Date.now());
  const onReturn = () => {
    onActivity();
    refreshAfter(1_000);
  };

  for (const type of ["pointermove", "pointerdown", "keydown"]) {
    window.addEventListener(type, onActivity, { signal });
  }
  window.addEventListener("focus", onReturn, { signal });
  document.addEventListener("visibilitychange", onReturn, { signal });
  const observer = new IntersectionObserver((entries) => {
    isOnScreen = entries.at(-1)?.isIntersecting ?? true;
    onReturn();
  });
  observer.observe(document.body);
  const timer = setInterval(() => {
    if (Date.now() - activeAt < IDLE_MS) refreshAfter(POLL_MS);
  }, 1_000);

  return () => {
    stop.abort();
    observer.disconnect();
    clearInterval(timer);
  };
}
