/** Where the keyboard goes on from: the open screen, or else the message box. */
export function returnFocus(): void {
  const home =
    document.querySelector<HTMLElement>(".screen") ?? document.querySelector<HTMLElement>(".composer textarea");
  if (document.hasFocus()) home?.focus();
}

/**
 * The focus drops to the page's body, where no key does anything, when its control goes away or is disabled, and when
 * the editor hands it back to the page.
 */
export function catchDroppedFocus(): void {
  let held: Element | undefined;
  let isPressed = false;
  document.addEventListener("focusin", ({ target }) => (held = target as Element));
  // A click on plain text leaves the focus on the body too, and may begin a selection.
  document.addEventListener("pointerdown", ({ target }) => {
    isPressed = true;
    if (!held?.contains(target as Node)) held = undefined;
  });
  for (const end of ["pointerup", "pointercancel"]) document.addEventListener(end, () => (isPressed = false));
  window.addEventListener("focus", () => {
    if (!isPressed && document.activeElement === document.body && getSelection()?.type !== "Range") returnFocus();
  });
  new MutationObserver(() => {
    if (!held || (held.isConnected && !held.matches(":disabled"))) return;
    const isDropped = [held, document.body].includes(document.activeElement!);
    held = undefined;
    if (isDropped) returnFocus();
  }).observe(document.body, { subtree: true, childList: true, attributeFilter: ["disabled"] });
}
