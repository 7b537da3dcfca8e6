/** For each stream of a child: a pipe, nothing, or an open file descriptor. */
export type Stdio = ("pipe" | "ignore" | number)[];
