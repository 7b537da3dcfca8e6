/** `2026-12-25`, in the user's time zone. */
export function isoDay(date: Date): string {
  return date.toLocaleDateString("sv");
}
