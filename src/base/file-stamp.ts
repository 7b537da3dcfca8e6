import { statSync, type Stats } from "node:fs";
import { messageOf } from "./errors";

/** Changes whenever the content may have. Size and time of modification are not enough: copies and archives keep both. */
export function stampOfStats({ size, mtimeMs, ctimeMs, ino }: Stats): string {
  return [size, mtimeMs, ctimeMs, ino].join(":");
}

/** Empty while the file's times are too fresh to show a further write. Some file systems count in twos of seconds. */
export function settledStamp(stats: Stats): string {
  return Date.now() - stats.ctimeMs < (stats.ctimeMs % 1000 === 0 ? 2100 : 20) ? "" : stampOfStats(stats);
}

/** Empty for a missing file. One that cannot be looked at has a stamp, so that the caller goes on to meet the error. */
export function stampOfFile(file: string): string {
  try {
    const stats = statSync(file, { throwIfNoEntry: false });
    return stats ? stampOfStats(stats) : "";
  } catch (error) {
    return messageOf(error);
  }
}

export function stampOfFiles(files: readonly string[]): string {
  return files.map(stampOfFile).join();
}
