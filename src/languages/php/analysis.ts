import type { LanguageAnalysis } from "../shared/analysis";
import { laravel } from "./laravel";
import { PhpLowering } from "./lowering";

export const analysis: LanguageAnalysis = {
  program: { lowering: PhpLowering },
  bridges: { hasClue: (source) => /\bRoute::|\$router->/.test(source), recognizers: [laravel] },
  environmentRead: /\b(?:get)?env\(\s*["'](\w+)["']/g,
};
