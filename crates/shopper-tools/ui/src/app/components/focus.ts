const RESIZE_WAIT_MS = 1_000;

/** Moves the focus, but never takes it from the host's chat box. */
export function takeFocus(element: HTMLElement | null): void {
  if (document.hasFocus()) element?.focus();
}

/** For an element far down: the host can scroll to it only once it has made the frame that tall. */
export function takeFocusAndReveal(element: HTMLElement | null): void {
  if (!element || !document.hasFocus()) return;
  element.focus();
  const signal = AbortSignal.timeout(RESIZE_WAIT_MS);
  addEventListener("resize", () => element.scrollIntoView({ block: "nearest" }), { signal });
}

/** For a control that is about to disappear with the focus on it. */
export function focusHeading(): void {
  takeFocus(document.querySelector("h1"));
}
