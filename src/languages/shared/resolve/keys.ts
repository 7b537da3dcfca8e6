// The things that a file's resolution can rest on.

export const keys = {
  /** What a file declares under a name, at its top or in any class, or that it declares nothing by it. */
  declaration: (path: string, name: string): string => `${path}#${name}`,
  /** What the functions of a name in a file return, where that is not declared. */
  result: (path: string, name: string): string => `${path}#${name}()`,
  /** Which members a file gives the classes of a name. */
  members: (path: string, name: string): string => `${path}#${name}.*`,
  /** A file's star imports and its namespace. */
  header: (path: string): string => `${path}#*`,
  /** Which modules declare or export this name. */
  topLevel: (name: string): string => `^${name}`,
  /** Which files have a definition of this name. */
  name: (name: string): string => `+${name}`,
  /** Which files have this name, without its extensions. */
  stem: (path: string): string => `/${/([^/.]*)[^/]*$/.exec(path)![1]}`,
  /** Which files there are at any depth under the folders of this name. */
  folder: (path: string): string => `${path.slice(path.lastIndexOf("/") + 1)}/`,
  /** The manifests and configuration files of a family of languages. */
  configuration: (family: string): string => `!${family}`,
};
