const mask = "[masked]";
/** Stands for a known secret in a tool's answer. */
export const hiddenSecret = "[secret hidden by CodeBuddy]";
const secretName = /(api[-_]?key|secret|token|passw(or)?d|credential|authorization|private[-_]?key)$/i;

const secretShapes = [
  /-----BEGIN [A-Z ]*PRIVATE KEY-----[^]*?(-----END [A-Z ]*PRIVATE KEY-----|$)/g,
  /\b(sk|pk|rk|gsk|xai|tvly|fc|hf|npm|glpat|gh[pousr]|github_pat|xox[abprs])[-_][\w-]{16,}/g,
  /\b(AKIA|ASIA)[A-Z\d]{16}\b|\bAIza[\w-]{30,}|\beyJ[\w-]{10,}\.[\w-]{10,}\.[\w-]+/g,
  /(?<=\b(Bearer|Basic) )[\w.~+/=-]{8,}/g,
  /(?<=:\/\/[^\s/:@]{1,100}:)[^\s/@]+(?=@)/g,
  /(?<=(api[-_]?key|secret|token|passw(or)?d|access[-_]?key)["']?\s{0,3}[=:]\s{0,3}["']?)[^\s"'&,;]{6,}/gi,
];

const anySecretShape = new RegExp(secretShapes.map(({ source }) => source).join("|"), "i");

const credentialWords =
  /(^|[_.-])(secret|token|passw(or)?d|passphrase|pass|pwd|credentials?|auth|apikey|key|pat|dsn|webhook)s?([_.-]|$)|(token|secret|password)$/i;
/** Names that hold one of those words and no secret. */
const notCredentials =
  /^(old)?pwd$|^GIT_CONFIG_KEY_|public|publishable|_(file|path|dir|name|type|user(name)?|length|limit|timeout|enabled)$|max_\w*tokens$/i;
export const passwordInAddress = /:\/\/[^\s/:@]*:([^\s/@]+)@/;

/** Whether a variable, of the environment or of a `.env` file, holds a credential. */
export function isCredential(name: string, value: string): boolean {
  if (credentialWords.test(name) && !notCredentials.test(name)) return !/^(true|false|\d{0,4})$/i.test(value);
  return passwordInAddress.test(value) || secretShapes.slice(0, 3).some((shape) => value.search(shape) >= 0);
}

/** Hides credentials in text: those with a known shape, and the values of the environment's secret variables. */
export class SecretMask {
  private readonly known: string[];

  constructor(env: NodeJS.ProcessEnv) {
    this.known = Object.entries(env).flatMap(([name, value]) =>
      value && value.length >= 8 && (secretName.test(name) || /_KEY$/i.test(name)) ? [value] : [],
    );
  }

  text(text: string): string {
    const withoutKnown = this.known.reduce((result, secret) => result.replaceAll(secret, mask), text);
    if (!anySecretShape.test(withoutKnown)) return withoutKnown;
    return secretShapes.reduce((result, shape) => result.replace(shape, mask), withoutKnown);
  }

  /** A value under a name such as `password` is hidden whole. */
  field(name: string, text: string): string {
    return secretName.test(name) ? mask : this.text(text);
  }
}
