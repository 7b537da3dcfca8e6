import type { LanguageAnalysis } from "../shared/analysis";
import { aspNet } from "./aspnet";
import { CSharpLowering } from "./lowering";
import { migration } from "./migration";

export const analysis: LanguageAnalysis = {
  program: { lowering: CSharpLowering, hasImplicitReceiver: true },
  bridges: {
    hasClue: (source) => /Controller\b|\.Map[A-Z]\w*\(/.test(source),
    recognizers: [aspNet],
    chains: /^(With\w+|Require\w+|AddEndpointFilter|HasApiVersion|AllowAnonymous)$/,
    groups: /^MapGroup$/,
  },
  environmentRead: /GetEnvironmentVariable\(\s*"(\w+)"/g,
  migration,
};
