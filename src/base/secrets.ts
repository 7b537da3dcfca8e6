const mask = "[masked]";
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
