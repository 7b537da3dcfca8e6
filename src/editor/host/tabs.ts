import * as vscode from "vscode";

export function textTabs(): { tab: vscode.Tab; uri: vscode.Uri }[] {
  return vscode.window.tabGroups.all
    .flatMap(({ tabs }) => tabs)
    .flatMap((tab) => (tab.input instanceof vscode.TabInputText ? [{ tab, uri: tab.input.uri }] : []));
}

export function tabOf(wanted: vscode.Uri): vscode.Tab | undefined {
  return textTabs().find(({ uri }) => uri.toString() === wanted.toString())?.tab;
}

/** Many servers check only documents that have a tab. This lends one behind the others, without taking focus. */
export async function withTab<T>(uri: vscode.Uri, work: () => Promise<T>): Promise<T> {
  if (tabOf(uri)) return work();
  const wasEmpty = !vscode.window.tabGroups.activeTabGroup.tabs.length;
  await vscode.commands.executeCommand("vscode.open", uri, { background: true, preserveFocus: true, preview: false });
  try {
    return await work();
  } finally {
    const tab = tabOf(uri);
    const userTookIt = tab?.isDirty || (tab?.isActive && !wasEmpty);
    if (tab && !userTookIt) await vscode.window.tabGroups.close(tab, true);
  }
}

/** VS Code has opened its tab for an unsaved document by then, if it is going to. */
const strayTabWatchMs = 5000;

/** VS Code gives a tab to a document that stays unsaved for a moment. This closes it again once the document is saved. */
export function closeStrayTab(uri: vscode.Uri): void {
  let wasOpenedUnsaved = false;
  const listener = vscode.window.tabGroups.onDidChangeTabs(() => {
    const tab = tabOf(uri);
    // A tab that the user opens meanwhile is clean from the start, and stays.
    wasOpenedUnsaved ||= tab?.isDirty ?? false;
    if (!tab || tab.isDirty || !wasOpenedUnsaved) return;
    listener.dispose();
    void vscode.window.tabGroups.close(tab, true);
  });
  setTimeout(() => listener.dispose(), strayTabWatchMs);
}
