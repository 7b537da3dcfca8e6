import { astro } from "./astro/language";
import { html } from "./html/language";
import { notebook } from "./notebook/language";
import { svelte } from "./svelte/language";
import { vue } from "./vue/language";
import { dart } from "./dart/language";
import { objc } from "./objc/language";
import { scala } from "./scala/language";
import { bash } from "./bash/language";
import { c } from "./c/language";
import { cpp } from "./cpp/language";
import { csharp } from "./csharp/language";
import { go } from "./go/language";
import { java } from "./java/language";
import { kotlin } from "./kotlin/language";
import { lua } from "./lua/language";
import { markdown } from "./markdown/language";
import { php } from "./php/language";
import { python } from "./python/language";
import { ruby } from "./ruby/language";
import { rust } from "./rust/language";
import type { Language } from "./shared/language";
import { swift } from "./swift/language";
import { javascript, tsx, typescript } from "./typescript/language";

/** Every language that is read. This is the only file outside a language's folder that names it. */
export const languages: Language[] = [
  typescript,
  tsx,
  javascript,
  python,
  go,
  rust,
  java,
  csharp,
  kotlin,
  c,
  cpp,
  ruby,
  php,
  swift,
  dart,
  scala,
  objc,
  lua,
  bash,
  vue,
  svelte,
  astro,
  html,
  notebook,
  markdown,
];
