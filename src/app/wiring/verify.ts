import { Verifier, type VerifierServices } from "../../services/verify/verifier";
import { reachingTests } from "../../tools/edit/reaching-tests";
import type { ChangeServices } from "./changes";

export interface VerifyServices {
  verifier: Verifier;
}

export function wireVerify(services: VerifierServices & ChangeServices): VerifyServices {
  services.changes.observe(reachingTests(services));
  return { verifier: new Verifier(services) };
}
