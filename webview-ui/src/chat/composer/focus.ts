/** For a control that goes away when it is used. The keyboard goes on from the message box, not from the page's top. */
export function returnFocus(): void {
  if (document.hasFocus()) document.querySelector<HTMLElement>(".composer textarea")?.focus();
}
